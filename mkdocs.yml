site_name: paddle_jax
theme: readthedocs
nav:
  - index.md
  - running.md
  - compiling.md
  - porting.md
  - accelerators.md
  - distributed.md
  - formats.md
  - testing.md
  - libraries.md
  - differences.md
  - coverage.md
  - performance.md
  - architecture.md
