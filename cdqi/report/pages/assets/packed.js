// Unpacking what the file holds, and making elements whose text stays text.

function unpack(holder) {
  const binary = atob(holder.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  const unzipped = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).text();
}

function dataOf(parent) {
  return JSON.parse(parent.querySelector("script[type='application/json']").textContent);
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
