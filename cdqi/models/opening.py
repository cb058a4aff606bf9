"""From a model's name and its settings to a model that can be asked."""

from cdqi.errors import InputError
from cdqi.models.cluster import Cluster
from cdqi.models.hosted import open_hosted
from cdqi.models.interface import Model
from cdqi.models.local.model import LocalModel
from cdqi.models.meter import Meter
from cdqi.models.prices import Price
from cdqi.models.spec import ModelSpec, parse_model
from cdqi.store.settings import ModelSettings, Settings


def model_settings(spec: ModelSpec, settings: Settings) -> ModelSettings:
    try:
        by_spec = {parse_model(name): each for name, each in settings.models.items()}
    except InputError as error:
        raise InputError(f"In the [models] of study.toml, {error}") from error
    return by_spec.get(spec, ModelSettings())


def given_price(spec: ModelSpec, settings: Settings) -> Price | None:
    price = model_settings(spec, settings).price
    return Price(**price.model_dump()) if price else None


def open_model(
    spec: ModelSpec, settings: Settings, meter: Meter, cluster: Cluster | None = None
) -> Model:
    """Cheap: nothing is loaded or sent until the model is asked."""
    if spec.provider == "local":
        return LocalModel(spec, cluster, settings.int8)
    options = model_settings(spec, settings).model_dump(exclude={"price"})
    return open_hosted(spec, meter, price=given_price(spec, settings), **options)
