import os
import tempfile

# Tests and their subprocesses share compiled pipelines, and leave the user's cache alone.
_cache = tempfile.TemporaryDirectory(prefix="scree-tests-")
os.environ["SCREE_CACHE"] = _cache.name
os.environ.pop("SCREE_CACHE_LIMIT", None)
