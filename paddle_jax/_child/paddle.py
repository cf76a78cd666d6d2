"""On PYTHONPATH under the runner, so that `import paddle` in a child process gives paddle_jax."""

import sys

import paddle_jax

del sys.modules["paddle"]
paddle_jax.install()
