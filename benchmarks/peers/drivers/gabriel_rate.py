"""GABRIEL's `rate`."""

import asyncio

import gabriel
import pandas as pd


def score(job):
    rating = gabriel.rate(
        pd.DataFrame({"text": job.texts}),
        "text",
        attributes=job.wordings,
        rating_scale="Use the levels 1 to 4, as each attribute defines them.",
        n_attributes_per_run=job.per_request,
        save_dir="gabriel",
        model=job.model,  # one that tiktoken knows would make it download a vocabulary
        base_url=job.url,
        api_key=job.key,
    )
    table = asyncio.run(rating)[list(job.wordings)]
    return [row.dropna().to_dict() for _, row in table.iterrows()]
