"""Kullback-Leibler divergences, found by the types of the two distributions."""

from __future__ import annotations

from collections.abc import Callable

from .. import linalg
from .. import tensor as ops
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.tensor import Tensor
from .base import Distribution, ExponentialFamily, sum_rightmost, xlogy
from .categorical import Categorical, normalized_logits
from .continuous import ContinuousBernoulli, Uniform
from .counts import Bernoulli, Binomial, Geometric, Poisson
from .divergences import RULES, Rule, divergence
from .gamma_family import Beta, Dirichlet, Exponential, Gamma, log_beta
from .joint import MultivariateNormal, half_log_det, mahalanobis
from .location_scale import Cauchy, Laplace, Normal
from .transformed import LogNormal


@export
def register_kl(cls_p: type[Distribution], cls_q: type[Distribution]) -> Callable[[Rule], Rule]:
    """Decorate the function that gives KL(p || q) for these classes and their subclasses."""
    require(
        issubclass(cls_p, Distribution) and issubclass(cls_q, Distribution),
        "cls_p and cls_q must be subclasses of Distribution",
        TypeError,
    )

    def register(rule: Rule) -> Rule:
        RULES[cls_p, cls_q] = rule
        return rule

    return register


@export
def kl_divergence(p: Distribution, q: Distribution) -> Tensor:
    """KL(p || q), by the most specific rule."""
    return divergence(p, q)


def _coin(p: Tensor, q: Tensor) -> Tensor:
    return xlogy(p, p / q) + xlogy(1 - p, (1 - p) / (1 - q))


@register_kl(Bernoulli, Bernoulli)
def _bernoulli(p: Bernoulli, q: Bernoulli) -> Tensor:
    return _coin(p.probs, q.probs)


@register_kl(Geometric, Geometric)
def _geometric(p: Geometric, q: Geometric) -> Tensor:
    return _coin(p.probs, q.probs)  # Paddle's value, which is for one trial.


@register_kl(Binomial, Binomial)
def _binomial(p: Binomial, q: Binomial) -> Tensor:
    values = ops.arange(int(p.total_count.max()) + 1, dtype=p.dtype).reshape(
        [-1] + [1] * max(p.probs.ndim, q.probs.ndim)
    )
    mine = p.log_prob(values)
    return (mine.exp() * ops.where(mine.isfinite(), mine - q.log_prob(values), 0.0)).sum(0)


@register_kl(Poisson, Poisson)
def _poisson(p: Poisson, q: Poisson) -> Tensor:
    return xlogy(p.rate, p.rate / q.rate) - p.rate + q.rate


@register_kl(Categorical, Categorical)
def _categorical(p: Categorical, q: Categorical) -> Tensor:
    own, other = normalized_logits(p.logits), normalized_logits(q.logits)
    return (own.exp() * (own - other)).sum(-1, keepdim=True)


@register_kl(ContinuousBernoulli, ContinuousBernoulli)
def _continuous_bernoulli(p: ContinuousBernoulli, q: ContinuousBernoulli) -> Tensor:
    return -p.entropy() - q._log_density(p.mean)


@register_kl(Dirichlet, Dirichlet)
def _dirichlet(p: Dirichlet, q: Dirichlet) -> Tensor:
    return (
        log_beta(q.concentration)
        - log_beta(p.concentration)
        + ((p.concentration - q.concentration) * p._mean_log()).sum(-1)
    )


@register_kl(Beta, Beta)
def _beta(p: Beta, q: Beta) -> Tensor:
    return _dirichlet(p._dirichlet, q._dirichlet)


@register_kl(Gamma, Gamma)
def _gamma(p: Gamma, q: Gamma) -> Tensor:
    a, b = p.concentration, q.concentration
    return (
        b * ops.log(p.rate / q.rate)
        + b.lgamma()
        - a.lgamma()
        + (a - b) * a.digamma()
        + (q.rate - p.rate) * p.mean
    )


@register_kl(Exponential, Exponential)
def _exponential(p: Exponential, q: Exponential) -> Tensor:
    ratio = q.rate / p.rate
    return ratio - ratio.log() - 1


@register_kl(Normal, Normal)
def _normal(p: Normal, q: Normal) -> Tensor:
    require(
        p._complex == q._complex, "a real and a complex Normal have no KL divergence", ValueError
    )
    ratio, gap = (p.scale / q.scale).square(), (p.loc - q.loc) / q.scale
    if p._complex:
        return ratio + gap.conj() * gap - 1 - ratio.log()
    return 0.5 * (ratio + gap.square() - 1 - ratio.log())


@register_kl(LogNormal, LogNormal)
def _log_normal(p: LogNormal, q: LogNormal) -> Tensor:
    return kl_divergence(p._base, q._base)


@register_kl(MultivariateNormal, MultivariateNormal)
def _multivariate_normal(p: MultivariateNormal, q: MultivariateNormal) -> Tensor:
    require(
        p.event_shape == q.event_shape,
        "the two distributions must have one event shape",
        ValueError,
    )
    spread = linalg.triangular_solve(q.scale_tril, p.scale_tril, upper=False).square().sum([-2, -1])
    return (
        half_log_det(q.scale_tril)
        - half_log_det(p.scale_tril)
        + 0.5 * (spread + mahalanobis(q.scale_tril, p.loc - q.loc) - p.event_shape[0])
    )


@register_kl(Laplace, Laplace)
def _laplace(p: Laplace, q: Laplace) -> Tensor:
    gap = (p.loc - q.loc).abs()
    return (p.scale * ops.exp(-gap / p.scale) + gap) / q.scale + ops.log(q.scale / p.scale) - 1


@register_kl(Cauchy, Cauchy)
def _cauchy(p: Cauchy, q: Cauchy) -> Tensor:
    return ((p.scale + q.scale).square() + (p.loc - q.loc).square()).log() - ops.log(
        4 * p.scale * q.scale
    )


@register_kl(Uniform, Uniform)
def _uniform(p: Uniform, q: Uniform) -> Tensor:
    return q.entropy() - p.entropy()


@register_kl(ExponentialFamily, ExponentialFamily)
def _bregman(p: ExponentialFamily, q: ExponentialFamily) -> Tensor:
    require(
        type(p) is type(q),
        f"no KL divergence is registered from {type(p).__name__} to {type(q).__name__}",
        NotImplementedError,
    )
    normalizer, natural, slopes = p._normalizer_and_slopes()
    terms = zip(natural, q._natural_parameters, slopes, strict=True)
    return (
        q._log_normalizer(*q._natural_parameters)
        - normalizer
        - sum(
            sum_rightmost((theirs - mine) * slope, len(q.event_shape))
            for mine, theirs, slope in terms
        )
    )


_kl_expfamily_expfamily = _bregman
