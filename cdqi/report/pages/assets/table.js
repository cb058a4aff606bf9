// The table of discussions. Only one page of rows is ever in the document.

const ROWS_A_PAGE = 50;
const alphabet = new Intl.Collator("en", { numeric: true });
const listed = { search: "", column: null, rising: true, first: 0 }; // kept for the way back

function startListing(listing, query) {
  const columns = dataOf(listing);
  const ids = columns[0].values;
  const search = listing.querySelector("input");
  const wanted = columns.filter((column) => query.has(column.name));
  const inGroup = [...ids.keys()].filter((row) =>
    wanted.every((column) => (column.values[row] ?? "") === query.get(column.name)),
  );
  const searched = [columns[0].captions, ...columns.map((each) => each.values)];
  const words = ids.map((_, row) => searched.map((each) => each[row]).join("\n").toLowerCase());
  let rows;

  function arrange() {
    const sought = listed.search.toLowerCase().split(/\s+/);
    rows = inGroup.filter((row) => sought.every((word) => words[row].includes(word)));
    const column = columns.find((each) => each.name === listed.column);
    if (column) rows = sorted(rows, column, listed.rising);
    if (listed.first >= rows.length) listed.first = 0;
    show();
  }

  function show() {
    const page = rows.slice(listed.first, listed.first + ROWS_A_PAGE);
    const lines = page.map((row) => element("tr", {}, ...columns.map((c) => cellOf(c, row, ids[row]))));
    listing.querySelector("tbody").replaceChildren(...lines);
    const [from, to, all] = [listed.first + 1, listed.first + page.length, rows.length].map((n) => n.toLocaleString("en"));
    const group = wanted.map((column) => ` · ${column.name}: ${query.get(column.name) || "unknown"}`);
    listing.querySelector(".count").textContent = (rows.length ? `${from}–${to} of ${all}` : "None match") + group.join("");
    const [previous, next] = listing.querySelectorAll("[data-step]");
    previous.disabled = listed.first === 0;
    next.disabled = listed.first + ROWS_A_PAGE >= rows.length;
    listing.querySelector(".pager").hidden = previous.disabled && next.disabled;
    headings.forEach((heading, at) => {
      const order = listed.rising ? "ascending" : "descending";
      heading.ariaSort = columns[at].name === listed.column ? order : null;
    });
  }

  function change(choices) {
    Object.assign(listed, choices, { first: 0 });
    arrange();
  }

  const headings = columns.map(({ name, is_figure }) => {
    const onclick = () => change({ column: name, rising: listed.column === name ? !listed.rising : !is_figure });
    const button = element("button", { type: "button", onclick }, name);
    return element("th", { scope: "col", className: is_figure ? "figure" : "" }, button);
  });
  listing.querySelector("thead tr").append(...headings);
  listing.querySelector(".clear").hidden = !wanted.length;
  if (wanted.length) Object.assign(listed, { search: "", first: 0 });
  search.value = listed.search;
  search.addEventListener("input", () => change({ search: search.value }));
  for (const button of listing.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => {
      listed.first += ROWS_A_PAGE * button.dataset.step;
      show();
      listing.scrollIntoView();
    });
  }
  arrange();
}

// A row with no value comes last, whichever way the column is sorted.
function sorted(rows, { values, is_figure }, rising) {
  const keys = is_figure ? values.map(parseFloat) : values;
  const compare = is_figure ? (a, b) => a - b : alphabet.compare;
  const known = rows.filter((row) => values[row] !== null);
  known.sort((a, b) => (rising ? 1 : -1) * compare(keys[a], keys[b]));
  return known.concat(rows.filter((row) => values[row] === null));
}

function cellOf({ values, is_figure, leads_to, captions }, row, id) {
  let content = element("bdi", {}, values[row] ?? "–");
  if (leads_to && values[row] !== null) {
    content = element("a", { href: `#${leads_to}/${encodeURIComponent(id)}` }, content);
  }
  const caption = captions?.[row];
  const isLong = caption || values[row]?.length > 28;
  const look = isLong ? { className: "long", title: caption || values[row] } : { className: is_figure ? "figure" : "" };
  return element("td", look, content, caption ? element("small", { dir: "auto" }, caption) : "");
}
