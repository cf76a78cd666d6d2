import numpy as np
from harness import case, complexes, each_of, floats, table

import paddle_jax as paddle

X, Y = floats(4, 3), floats(3, 4, seed=1)
SQUARE = floats(3, 3) + 3 * np.eye(3)
POSITIVE = "(x @ x.T)"

test_products = table(
    case(
        "paddle.matmul(x, y, transpose_x=True), paddle.matmul(x, y, transpose_y=True)",
        x=SQUARE,
        y=floats(3, 3, seed=1),
        expect="x.T @ y, x @ y.T",
    ),
    case(
        "x @ y, paddle.bmm(x[None], y[None]), paddle.mv(x, y[:, 0]), paddle.addmm(x @ y, x, y, "
        "2.0)",
        x=X,
        y=Y,
    ),
    *each_of(
        "dot inner outer kron cross",
        "paddle.{0}(x, y)",
        x=floats(3),
        y=floats(3, seed=1),
        expect="np.{0}(x, y)",
    ),
    case(
        "paddle.einsum('ij,jk->ki', x, y), paddle.tensordot(x, y, 1), "
        "paddle.linalg.multi_dot([x, y, x])",
        x=X,
        y=Y,
    ),
    case(
        "x.norm(), x.norm(1, 0), paddle.linalg.matrix_norm(x, 'nuc'), paddle.dist(x, y.T), "
        "paddle.cdist(x, y.T)",
        x=X,
        y=Y,
    ),
    case("paddle.linalg.cov(x), paddle.linalg.corrcoef(x)", x=X),
    case("x @ x", x=X, raises=ValueError),
)
test_factorisations = table(
    *each_of(
        "inv det pinv cond svdvals", "paddle.linalg.{0}(x)", x=SQUARE, expect="np.linalg.{0}(x)"
    ),
    *each_of(
        "cholesky eigvalsh", "paddle.linalg.{0}(x @ x.T)", x=SQUARE, expect="np.linalg.{0}(x @ x.T)"
    ),
    case(
        "paddle.linalg.matrix_exp(x)",
        x=SQUARE,
        expect="scipy.linalg.expm(x)",
        oracle="values",
        tol=1e-5,
    ),
    case(
        "paddle.linalg.solve(x, y), paddle.linalg.triangular_solve(x, y), "
        "paddle.linalg.matrix_power(x, -2)",
        x=SQUARE,
        y=Y,
    ),
    case(
        "paddle.linalg.slogdet(x), paddle.linalg.qr(x), paddle.linalg.lu(x)[0], "
        "paddle.linalg.matrix_rank(x)",
        x=SQUARE,
        oracle="values",
    ),
    case(
        "paddle.linalg.lstsq(x, y.T)[0]",
        x=X,
        y=Y,
        expect="np.linalg.lstsq(x, y.T)[0]",
        oracle=False,
    ),
    case("paddle.linalg.cholesky(-x)", x=np.eye(2), raises=(ValueError, RuntimeError)),
)
test_fourier = table(
    *each_of(
        "fft ifft rfft ihfft fft2 rfft2 fftn rfftn fftshift ifftshift",
        "paddle.fft.{0}(x)",
        x=X,
        expect="np.fft.{0}(x)",
    ),
    *each_of(
        "irfft hfft irfft2 ifftn",
        "paddle.fft.{0}(x)",
        x=complexes(4, 3),
        expect="np.fft.{0}(x)",
        oracle="values",
    ),
    case("paddle.signal.istft(paddle.signal.stft(x, 8), 8)", x=floats(32), expect="x"),
)


def test_the_largest_complex_element_takes_the_norms_gradient():
    values = complexes(200, 30).astype("complex64")
    x = paddle.to_tensor(values, stop_gradient=False)
    paddle.linalg.vector_norm(x, np.inf, 1).sum().backward()
    sizes = np.abs(values)
    expected = np.where(sizes == sizes.max(1, keepdims=True), values / sizes, 0)
    np.testing.assert_allclose(x.grad.numpy(), expected, atol=1e-6)
