// Drawing each figure when it comes into view, and saving it as SVG.

const AXIS = {
  automargin: true,
  fixedrange: true,
  ticks: "",
  gridcolor: "#e9ecef",
  zerolinecolor: "#c9d0d6",
  ticklabelstandoff: 6,
  title: { standoff: 10, font: { size: 12, color: "#5b6772" } },
};
const LOOK = {
  font: { family: "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif", size: 12, color: "#1f2933" },
  margin: { l: 8, r: 18, t: 24, b: 8 },
  xaxis: AXIS,
  yaxis: AXIS,
  showlegend: false,
  legend: { orientation: "h", x: 0, xref: "container", y: 1, yref: "container", yanchor: "top" },
  hovermode: "closest",
  hoverlabel: { bgcolor: "#ffffff", bordercolor: "#c9d0d6", font: { color: "#1f2933" }, align: "left" },
};

let plotlyLoaded;
const drawings = new WeakMap();

function loadPlotly() {
  plotlyLoaded ??= unpack(document.querySelector("script#plotly")).then((source) =>
    document.head.append(element("script", { textContent: source })),
  );
  return plotlyLoaded;
}

function drawn(figure) {
  if (!drawings.has(figure)) drawings.set(figure, draw(figure));
  return drawings.get(figure);
}

async function draw(figure) {
  await loadPlotly();
  const chart = figure.querySelector(".chart");
  if (!figure.isConnected) return chart;
  const { data, layout } = dataOf(figure);
  const settings = { displayModeBar: false, responsive: true, showTips: false };
  await Plotly.newPlot(chart, data, { ...layout, template: { layout: LOOK } }, settings);
  chart.on("plotly_hover", ({ points }) => chart.classList.toggle("leads", !!points[0].customdata));
  chart.on("plotly_unhover", () => chart.classList.remove("leads"));
  if (figure.matches(".timeline")) {
    followTimeline(chart);
  } else {
    chart.on("plotly_click", ({ points }) => {
      if (points[0].customdata) location.hash = points[0].customdata;
    });
  }
  figure.classList.add("drawn");
  return chart;
}

async function download(figure) {
  const chart = await drawn(figure);
  // A saved timeline has no cards beside it, so it needs a legend.
  const keyed = figure.matches(".timeline") && { showlegend: true, legend: { orientation: "v", x: 1.01, xref: "paper", yref: "paper" } };
  const picture = { data: chart.data, layout: { ...chart.layout, ...keyed } };
  const height = Math.max(chart.layout.height, keyed ? 60 + 20 * chart.data.length : 0);
  const href = await Plotly.toImage(picture, { format: "svg", width: keyed ? 1200 : 720, height });
  const name = figure.querySelector("h3").textContent.toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-");
  element("a", { href, download: `${name}.svg` }).click();
}

const watcher = new IntersectionObserver(
  (entries) => entries.filter((each) => each.isIntersecting).forEach((each) => drawn(each.target)),
  { rootMargin: "600px" },
);

function startCharts(page) {
  for (const figure of page.querySelectorAll("figure")) {
    watcher.observe(figure);
    figure.querySelector(".download").addEventListener("click", () => download(figure));
  }
}

function stopCharts(page) {
  watcher.disconnect();
  for (const chart of page.querySelectorAll(".drawn .chart")) Plotly.purge(chart);
}
