// Sending a file to the server, and asking it for pages.

async function ask(path, name, options) {
  const response = await fetch(`${path}?${new URLSearchParams({ name })}`, options).catch(() => {
    throw new Error("The server does not answer. Start it again with `cdqi serve`.");
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}

function startUpload(input) {
  const status = document.querySelector("#upload-status");
  const say = (text) => Object.assign(status, { textContent: text, hidden: false });
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (!file) return;
    input.value = "";
    if (file.size > input.dataset.megabytes * 1e6) {
      say(`${file.name} is over ${input.dataset.megabytes} MB. Split it, or use \`cdqi dynamics\`.`);
      return;
    }
    say(`Reading ${file.name}…`);
    try {
      location.hash = await ask("/upload", file.name, { method: "POST", body: file });
    } catch (error) {
      say(error.message);
    }
  });
}
