"""The half-price batch APIs of Anthropic, Google and OpenAI: submit, exit, collect later."""
