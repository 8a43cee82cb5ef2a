"""Results, and handing them to NumPy, PyTorch and others."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Array:
    """One output of a render."""

    def __init__(self, host: NDArray[Any]) -> None:
        self._host = host

    @property
    def shape(self) -> tuple[int, ...]:
        return self._host.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._host.dtype

    def __len__(self) -> int:
        return len(self._host)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._host, dtype) if copy else np.asarray(self._host, dtype)

    def __dlpack__(self, **options: Any) -> Any:
        return self._host.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return 1, 0
