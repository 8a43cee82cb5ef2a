# What the Python package's tests and examples need. `make test-python` installs it into .env-python.
name: scree-python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy=2.5
  - pip=26.2
  - pytest=9.1
  - pillow=12.3
  - pytorch-cpu=2.10
  - py-opencv=4.13=headless* # also reads EXR, with OPENCV_IO_ENABLE_OPENEXR=1
  - distributed=2026.8
  - trimesh=5.1
