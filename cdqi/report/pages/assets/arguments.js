// The timeline's tooltip, the argument being read, and the choice of one narrative.

const tooltip = document.querySelector("#tooltip");

function copyOf(point) {
  return [...document.getElementById(point.customdata).cloneNode(true).children];
}

function followTimeline(chart) {
  chart.on("plotly_hover", ({ points, event }) => {
    tooltip.replaceChildren(...copyOf(points[0]).slice(0, 3));
    tooltip.hidden = false;
    const { width, height } = tooltip.getBoundingClientRect();
    const fitsBelow = event.clientY + height + 24 < innerHeight;
    tooltip.style.left = `${Math.max(8, Math.min(event.clientX + 14, innerWidth - width - 20))}px`;
    tooltip.style.top = `${fitsBelow ? event.clientY + 16 : event.clientY - height - 16}px`;
  });
  chart.on("plotly_unhover", () => (tooltip.hidden = true));
  chart.on("plotly_click", ({ points }) => {
    const reading = document.querySelector("#reading");
    reading.replaceChildren(...copyOf(points[0]));
    reading.hidden = false;
    tooltip.hidden = true;
    reading.scrollIntoView({ block: "nearest" });
  });
}

async function chooseNarrative(page, card) {
  const chosen = card.ariaPressed === "true" ? null : card.dataset.narrative;
  for (const each of page.querySelectorAll("button.narrative")) {
    each.ariaPressed = String(each.dataset.narrative === chosen);
  }
  for (const each of page.querySelectorAll(".argument")) {
    each.hidden = chosen !== null && each.dataset.narrative !== chosen;
  }
  const chart = await drawn(page.querySelector(".timeline"));
  const opacity = chart.data.map((trace) => (chosen === null || `${trace.meta}` === chosen ? 1 : 0.1));
  await Plotly.restyle(chart, { opacity });
  chart.scrollIntoView({ block: "nearest" });
}

function startNarratives(page) {
  tooltip.hidden = true;
  for (const card of page.querySelectorAll("button.narrative")) {
    card.addEventListener("click", () => chooseNarrative(page, card));
  }
}
