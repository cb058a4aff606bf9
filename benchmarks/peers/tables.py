"""The benchmark's output, as Markdown."""


def heading(title, *columns):
    print(f"\n## {title} (simulated)\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def target(name, ratio, most):
    print(
        f"\n{name}: {ratio:.2f}, against at most {most:g}: {'met' if ratio <= most else 'MISSED'}"
    )
