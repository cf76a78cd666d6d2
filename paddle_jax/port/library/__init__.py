"""What a port's ops.py is cut from. Nothing here may import the rest of paddle_jax."""
