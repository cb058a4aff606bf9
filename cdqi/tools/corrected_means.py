"""The mean that people would give a corpus, from a few of their codes and all of a model's.

This is prediction-powered inference with a tuned weight (PPI++; Angelopoulos, Duchi and Zrnic,
2023). Its variance is a jackknife over transcripts, because their units are not independent.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from cdqi.tools.alpha import Floats
from cdqi.tools.jackknife import Interval, kish_degrees, standard_error, t_quantile
from cdqi.tools.spearman import ratio_or_zero

FEWEST_CODES = 10


@dataclass(frozen=True)
class CorrectedMean:
    model: float | None  # the model's own mean, uncorrected
    corrected: float | None
    interval: Interval | None  # 95%
    people_only: float | None  # from the human codes alone
    people_only_interval: Interval | None
    model_weight: float | None  # λ: 0 ignores the model, and 1 trusts its differences fully
    codes: int
    undefined_reason: str | None = None


@dataclass(frozen=True)
class Labelled:
    """One category, with a value for every unit of the corpus."""

    model: Floats  # NaN where it has no level
    people: Floats  # NaN where not coded, or coded as not applicable
    sampling_weights: Floats  # 1 / the probability of being coded; 0 where not coded
    scale: Interval


@dataclass(frozen=True)
class _Fit:
    """Each array holds the estimate, and then the estimate without each cluster in turn."""

    corrected: Floats
    people_only: Floats
    model: float | None
    model_weight: float
    corrected_degrees: float
    people_degrees: float
    codes: int
    scale: Interval


def corrected_means(
    categories: Mapping[str, Labelled], transcripts: Sequence[str]
) -> tuple[dict[str, CorrectedMean], CorrectedMean | None]:
    """For each category, and for their mean if all have one. Each discussion counts once."""
    discussion = np.unique(transcripts, return_inverse=True)[1]
    means, fits = {}, []
    for name, each in categories.items():
        coded = np.isfinite(each.people)
        if reason := _too_little(each.people[coded], discussion[coded], discussion):
            model = _model_mean(each.model, discussion)
            means[name] = CorrectedMean(
                model, None, None, None, None, None, int(coded.sum()), reason
            )
        else:
            fits.append(_fit(each, discussion))
            means[name] = _describe(fits[-1:])
    return means, _describe(fits) if fits and len(fits) == len(categories) else None


def _too_little(codes: Floats, coded_in: np.ndarray, discussion: np.ndarray) -> str | None:
    if len(codes) < FEWEST_CODES:
        return f"it takes {FEWEST_CODES} coded units, and there are {len(codes)}"
    if discussion.max() > 0 and len(set(coded_in.tolist())) < 2:
        return "all the codes are from one discussion, which cannot speak for the others"
    return None


def _model_mean(model: Floats, discussion: np.ndarray) -> float | None:
    present = np.isfinite(model)
    counts = np.bincount(discussion[present])
    sums = np.bincount(discussion[present], model[present])
    return float(np.mean(sums[counts > 0] / counts[counts > 0])) if present.any() else None


def _applicability(data: Labelled) -> Floats:
    """How likely people are to give each unit a level, going by whether the model gave it one."""
    kind, weights = np.isfinite(data.model).astype(np.intp), data.sampling_weights
    rates = ratio_or_zero(
        np.bincount(kind, weights * np.isfinite(data.people), 2), np.bincount(kind, weights, 2)
    )
    return np.asarray(rates[kind])


def _fit(data: Labelled, discussion: np.ndarray) -> _Fit:
    def each_discussion_once(applicable: Floats) -> Floats:
        """Its mean is over the units that the category applies to, however few those are."""
        shares = applicable / np.maximum(np.bincount(discussion, applicable), 1)[discussion]
        return np.asarray(shares)

    # The model's weights must not depend on which units were coded, or its correction is biased.
    applies, has_code = _applicability(data), np.isfinite(data.people)
    share = each_discussion_once(applies)
    known = each_discussion_once(np.where(data.sampling_weights > 0, has_code, applies))
    cluster = discussion if discussion.max() > 0 else np.arange(len(discussion))

    def mean(values: Floats, weights: Floats) -> Floats:
        top, bottom = np.bincount(cluster, values * weights), np.bincount(cluster, weights)
        return np.asarray((top.sum() - np.append(0, top)) / (bottom.sum() - np.append(0, bottom)))

    # Any stand-in for a missing level keeps the estimate valid, and the mean costs least.
    model_mean = _model_mean(data.model, discussion)
    model = np.nan_to_num(data.model - (model_mean or 0))
    asked = share * data.sampling_weights
    coded, people = known * data.sampling_weights, np.nan_to_num(data.people)
    people_mean, coded_mean = mean(people, coded), mean(model, coded)
    spread = mean(model**2, coded) - coded_mean**2
    shared = mean(model * people, coded) - coded_mean * people_mean
    weight = np.clip(ratio_or_zero(shared, spread), 0, 1)
    residual = people_mean - weight * mean(model, asked)
    corrected = residual + weight * mean(model, share)
    degrees = kish_degrees(cluster, coded)
    return _Fit(
        corrected=corrected,
        people_only=people_mean,
        model=model_mean,
        model_weight=float(weight[0]),
        corrected_degrees=_pooled_degrees(corrected, residual, degrees),
        people_degrees=degrees,
        codes=int(np.count_nonzero(coded)),
        scale=data.scale,
    )


def _pooled_degrees(corrected: Floats, residual: Floats, coded_degrees: float) -> float:
    """Satterthwaite's: part of the variance is known from the coded clusters, the rest from all."""
    share = min(float(residual[1:].var() / max(corrected[1:].var(), 1e-24)), 1)
    most = len(corrected) - 2
    return min(1 / (share**2 / coded_degrees + (1 - share) ** 2 / most), most)


def _describe(fits: Sequence[_Fit]) -> CorrectedMean:
    low, high = (fmean(each.scale[end] for each in fits) for end in (0, 1))

    def estimate(replicates: list[Floats], degrees: float) -> tuple[float, Interval | None]:
        value, *others = np.mean(replicates, axis=0)
        reach = t_quantile(0.975, degrees) * standard_error(np.array(others))
        centre, lower, upper = np.clip([value, value - reach, value + reach], low, high).tolist()
        # Codes that are all alike do not show that there is no uncertainty.
        return centre, (lower, upper) if reach > 1e-9 else None

    models = [each.model for each in fits if each.model is not None]
    return CorrectedMean(
        fmean(models) if len(models) == len(fits) else None,
        *estimate([f.corrected for f in fits], min(f.corrected_degrees for f in fits)),
        *estimate([f.people_only for f in fits], min(f.people_degrees for f in fits)),
        model_weight=fmean(each.model_weight for each in fits),
        codes=min(each.codes for each in fits),
    )
