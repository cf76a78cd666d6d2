import numpy as np
import pytest
import scipy.stats
from harness import floats

import paddle_jax as paddle

A, B = 1.5, 2.5
FAMILIES = {
    "Normal(a, b)": "norm(A, B)",
    "Laplace(a, b)": "laplace(A, B)",
    "Gumbel(a, b)": "gumbel_r(A, B)",
    "Cauchy(a, b)": "cauchy(A, B)",
    "Beta(a, b)": "beta(A, B)",
    "Gamma(a, b)": "gamma(A, scale=1 / B)",
    "Exponential(a)": "expon(scale=1 / A)",
    "Chi2(b)": "chi2(B)",
    "Uniform(a - a, b)": "uniform(0, B)",
    "LogNormal(a, b)": "lognorm(B, scale=np.exp(A))",
    "StudentT(b, a, b)": "t(B, A, B)",
}


def make(code, shift=0.0):
    return eval(
        code,
        vars(paddle.distribution)
        | {"a": paddle.to_tensor([A + shift]), "b": paddle.to_tensor([B])},
    )


@pytest.mark.parametrize("code", FAMILIES)
def test_density_entropy_and_samples_agree_with_scipy(code):
    paddle.seed(0)
    ours, theirs = make(code), eval(f"scipy.stats.{FAMILIES[code]}")
    assert ours.log_prob(paddle.to_tensor([0.4])).item() == pytest.approx(
        theirs.logpdf(0.4), abs=1e-4
    )
    assert ours.entropy().item() == pytest.approx(theirs.entropy(), abs=1e-4)
    assert scipy.stats.kstest(ours.sample([2000]).numpy().ravel(), theirs.cdf).pvalue > 1e-3


@pytest.mark.parametrize(
    "code", ["Normal(a, b)", "Beta(a, b)", "Gamma(a, b)", "Laplace(a, b)", "Exponential(a)"]
)
def test_divergences_agree_with_sampling(code):
    paddle.seed(0)
    p, q = make(code), make(code, 0.7)
    x = p.sample([20000])
    assert paddle.distribution.kl_divergence(p, q).item() == pytest.approx(
        (p.log_prob(x) - q.log_prob(x)).mean().item(), abs=0.02
    )


@pytest.mark.parametrize("name", ["ExpTransform", "SigmoidTransform", "TanhTransform"])
def test_transforms_invert_and_have_their_slopes(name):
    transform, x = (
        getattr(paddle.distribution, name)(),
        paddle.to_tensor(floats(5), stop_gradient=False),
    )
    y = transform.forward(x)
    np.testing.assert_allclose(transform.inverse(y), x, atol=1e-6)
    np.testing.assert_allclose(
        transform.forward_log_det_jacobian(x), paddle.grad(y, x)[0].log(), atol=1e-6
    )
