// Showing the page that the address names: #KIND/NAME?QUERY.

const main = document.querySelector("main");
const holders = new Map([...document.querySelectorAll("script[data-page]")].map((each) => [each.dataset.page, each]));
const TAB_OF = { text: "discussions", arguments: "discussions" };
let visits = 0;

function contentOf(name) {
  if ("served" in document.body.dataset) return ask("/page", name);
  return holders.has(name) ? unpack(holders.get(name)) : document.querySelector("#left-out").innerHTML;
}

function replacePage(html) {
  stopCharts(main);
  main.innerHTML = html; // from the templates, which escape all that they are given
}

async function openPage() {
  const visit = ++visits;
  const [address, query] = (location.hash.slice(1) || "overview").split("?");
  const [kind] = address.split("/");
  const isAnalysis = kind === "upload" && address.endsWith("-arguments");
  if (isAnalysis) replacePage(document.querySelector("#waiting").innerHTML);
  main.ariaBusy = "true";
  let html;
  try {
    html = await contentOf(decodeURIComponent(address));
  } catch (error) {
    html = element("p", { className: "notice" }, error.message).outerHTML;
  }
  if (visit !== visits) return;
  replacePage(html);
  startPage(new URLSearchParams(query));
  for (const tab of document.querySelectorAll(".bar nav a")) {
    tab.ariaCurrent = tab.hash === `#${TAB_OF[kind] ?? kind}` ? "page" : null;
  }
  document.body.dataset.page = address;
  main.ariaBusy = "false";
}

function startPage(query) {
  startCharts(main);
  startNarratives(main);
  main.querySelectorAll(".listing").forEach((listing) => startListing(listing, query));
  main.querySelectorAll("input[type=file]").forEach(startUpload);
  main.querySelectorAll("select[data-filters]").forEach(startFilter);
  main.focus({ preventScroll: true });
  const target = document.getElementById(query.get("at"));
  if (target) target.scrollIntoView();
  else scrollTo(0, 0);
}

function startFilter(select) {
  select.addEventListener("change", () => {
    for (const each of main.querySelectorAll(select.dataset.filters)) {
      each.hidden = select.value !== "" && each.dataset.kind !== select.value;
    }
  });
}

addEventListener("hashchange", openPage);
openPage();
