// What every view shares: sending forms, keeping drafts, and following work that is under way.
"use strict";

const UNREACHABLE = "The page has stopped. Start it again as you did before; what you typed is kept.";
const POLL_MILLISECONDS = 400;
const UNANSWERED = `${document.body.dataset.brain} unanswered`;
const isBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function request(address, options = {}) {
  try {
    const response = await fetch(address, { ...options, headers: { "X-Requested-With": "fetch" } });
    const isJson = response.headers.get("content-type")?.includes("json");
    return isJson ? await response.json() : { error: await response.text() };
  } catch {
    return { error: UNREACHABLE, isUnreachable: true };
  }
}

// Drafts. Each tab keeps its own. That of a form which acts also outlasts its tab, until it is sent.

const acts = (form) => form.getAttribute("method") === "post";
const typedFields = (form) => form.querySelectorAll("textarea, input:not([type]), [type=text], [type=url], [type=search]");
const storagesOf = (field) => (acts(field.form) ? [sessionStorage, localStorage] : [sessionStorage]);

function keyOf(field) {
  const form = field.form;
  const place = acts(form) ? form.getAttribute("action") : `${location.pathname}${location.search} ${[...document.forms].indexOf(form)}`;
  return `${document.body.dataset.brain} ${field.dataset.draft ?? `${place} ${field.name}`}`;
}

function keepDraft(field) {
  if (field.value === field.defaultValue) return dropDrafts([field]);
  try {
    const draft = JSON.stringify({ text: field.value, version: field.form.elements.version?.value });
    for (const storage of storagesOf(field)) storage.setItem(keyOf(field), draft);
  } catch {
    tell(field.form, "This text is too long for the browser to keep. Save it before you leave.", "warning");
  }
}

function dropDrafts(fields) {
  for (const key of [...fields].map(keyOf)) {
    const own = sessionStorage.getItem(key);
    if (localStorage.getItem(key) === own) localStorage.removeItem(key);
    sessionStorage.removeItem(key);
  }
}

function restoreDrafts(form) {
  let isRestored = false;
  for (const field of typedFields(form)) {
    const kept = storagesOf(field).map((storage) => storage.getItem(keyOf(field))).find(Boolean);
    const draft = kept && JSON.parse(kept);
    if (kept) sessionStorage.setItem(keyOf(field), kept);
    field.addEventListener("input", () => keepDraft(field));
    if (!draft || draft.text === field.defaultValue) continue;
    field.value = draft.text;
    // The draft was begun from that version, and the server asks before it replaces a later one.
    if (draft.version) form.elements.version.value = draft.version;
    isRestored = true;
  }
  if (isRestored && "onlyWithDraft" in form.dataset) form.hidden = false;
  if (isRestored && "tellDraft" in form.dataset) {
    const onclick = () => (dropDrafts(typedFields(form)), location.reload());
    const discard = element("button", { type: "button", onclick }, "Discard it");
    form.prepend(element("p", { className: "message note row spread" }, "This is your unsaved text.", discard));
  }
}

// Forms that act. brain/ui/web.py describes the replies.

function tell(form, text, tone, ...buttons) {
  form.querySelector(":scope > .reply")?.remove();
  if (!text) return;
  const reply = element("div", { className: `reply message ${tone}`, role: "alert" }, element("p", {}, text));
  if (buttons.length) reply.append(element("div", { className: "row" }, ...buttons));
  form.append(reply);
  reply.scrollIntoView({ block: "nearest" });
  buttons.at(-1)?.focus();
}

function go(to, replaces = false) {
  if (to === ".") location.reload();
  else location[replaces ? "replace" : "assign"](to);
}

async function send(form, submitter, isConfirmed = false) {
  if (form.ariaBusy === "true") return;
  if ("waits" in form.dataset) return tell(form, "Wait for the answer, or stop it. Your message is kept.", "note");
  const body = new FormData(form, submitter);
  const other = document.getElementById(form.dataset.with);
  if (other) body.set(other.name, other.value);
  if (isConfirmed) body.set("confirmed", "1");
  form.ariaBusy = "true";
  const reply = await request(form.getAttribute("action"), { method: "POST", body });
  // A form that leads elsewhere stays busy, so that a second click does not send it again.
  if (!reply.go) form.ariaBusy = "false";
  if (reply.error) return tell(form, reply.error, "error");
  if (reply.confirm) {
    const yes = element("button", { type: "button", className: "danger", onclick: () => send(form, submitter, true) }, reply.label);
    const no = element("button", { type: "button", onclick: () => (tell(form, ""), submitter?.focus()) }, "Cancel");
    return tell(form, reply.confirm, "warning", yes, no);
  }
  dropDrafts(typedFields(form));
  if (reply.go?.startsWith("/chat") && body.get("message")) {
    localStorage.setItem(UNANSWERED, JSON.stringify({ text: body.get("message"), run: document.body.dataset.run }));
  }
  if (!reply.go) return tell(form, reply.message, "good");
  form.reset();
  sessionStorage.setItem("message", reply.message);
  go(reply.go);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (acts(form)) return send(form, event.submitter);
  dropDrafts(typedFields(form));
  const to = new URL(form.getAttribute("action") ?? location.pathname, location);
  to.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  if (to.href === location.href) location.reload();
  else location.assign(to);
});

// Parts that are fetched later, and fetched again until their work is done. The server has escaped their HTML.

const holdsUnkeptInput = () =>
  document.querySelector(".reply button") || [...document.querySelectorAll("[type=file], [type=password]")].some((one) => one.value);

async function follow(part) {
  let shown = null;
  for (;;) {
    const reply = await request(part.dataset.live);
    if (reply.go && part.closest("#turns")) return showAnswer(reply.go);
    if (reply.go) return go(reply.go === location.pathname ? "." : reply.go, true);
    if (reply.done && "reload" in part.dataset && !holdsUnkeptInput()) return go(".");
    if (reply.error) part.replaceChildren(element("p", { className: "message error", role: "alert" }, reply.error));
    else if (reply.html !== shown) part.innerHTML = reply.html;
    shown = reply.html;
    if (reply.done || (reply.error && !reply.isUnreachable)) {
      return part.closest("[data-job]")?.querySelector("[data-while-running]").remove();
    }
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS * (reply.error ? 10 : 1)));
  }
}

// The finished turn is put in place without a reload, which would interrupt the typing of the next message.
async function showAnswer(to) {
  const response = await fetch(to === "." ? location.href : to).catch(() => null);
  const next = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html");
  if (!next) return go(to, true);
  const [composer, nextComposer] = [document, next].map((one) => one.querySelector(".composer"));
  for (const selector of ["#turns", "main > aside"]) {
    const part = document.querySelector(selector);
    part.replaceChildren(...next.querySelector(selector).childNodes);
    part.querySelectorAll("form").forEach(restoreDrafts);
    part.querySelectorAll("[data-live]").forEach(follow);
  }
  composer.setAttribute("action", nextComposer.getAttribute("action"));
  composer.toggleAttribute("data-waits", "waits" in nextComposer.dataset);
  composer.elements.message.value ||= nextComposer.elements.message.value;
  tell(composer, "");
  document.title = next.title;
  history.replaceState(null, "", response.url);
  offerUnanswered();
  [...document.querySelectorAll(".turn")].at(-1)?.scrollIntoView({ block: "start" });
}

// A message that was still being answered when the page was stopped goes back into the box.
function offerUnanswered() {
  const box = document.querySelector("[data-draft=message]");
  const sent = JSON.parse(localStorage.getItem(UNANSWERED));
  if (!box || !sent) return;
  const flat = (text) => text.split(/\s+/).join(" ").trim();
  const isAnswered = [...document.querySelectorAll(".turn:has(.judged) .question")].some((one) => flat(one.textContent) === flat(sent.text));
  const isLost = !isAnswered && sent.run !== document.body.dataset.run;
  if (isLost) {
    box.value = [sent.text, box.value].filter(Boolean).join(" ");
    keepDraft(box);
  }
  if (isAnswered || isLost) localStorage.removeItem(UNANSWERED);
}

// Keys, and where a view opens.

document.addEventListener("keydown", (event) => {
  const target = event.target;
  if (event.key === "Enter" && !event.isComposing && target.matches("textarea")) {
    if (event.ctrlKey || event.metaKey || ("enterSends" in target.dataset && !event.shiftKey)) {
      event.preventDefault();
      target.form.requestSubmit();
    }
  } else if (event.key === "/" && !event.ctrlKey && !event.metaKey && !target.matches("input, textarea, select")) {
    event.preventDefault();
    document.querySelector("[data-search]").select();
  }
});

document.querySelector("[data-menu]").addEventListener("click", ({ target }) => {
  const isOpen = document.body.classList.toggle("has-menu");
  target.ariaExpanded = String(isOpen);
  if (isOpen) document.querySelector(".views a").focus();
});

function markIfMissing(picture) {
  const mark = () => picture.replaceWith(element("span", { className: "not-loaded" }, `Picture not found: ${picture.alt}`));
  if (picture.complete && !picture.naturalWidth && picture.currentSrc) mark();
  else picture.addEventListener("error", mark);
}

function showPassage() {
  const passage = document.querySelector(".document mark, .properties.passage");
  for (const mark of document.querySelectorAll(".document details mark")) {
    for (let fold = mark.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  }
  if (!passage || isBack) return;
  const show = () => {
    const { top, bottom, left } = passage.getBoundingClientRect();
    const isInView = top > 100 && bottom < innerHeight * 0.8 && left < passage.closest("article").getBoundingClientRect().right - 50;
    if (!isInView) passage.scrollIntoView({ block: bottom - top > innerHeight / 2 ? "start" : "center", inline: "center" });
  };
  // A picture above it gets its height only once it is loaded. After the reader has moved, the place is theirs.
  const watcher = new ResizeObserver(show);
  watcher.observe(document.querySelector(".document"));
  for (const name of ["wheel", "keydown", "pointerdown"]) addEventListener(name, () => watcher.disconnect(), { once: true });
  setTimeout(() => watcher.disconnect(), 5000);
  show();
}

function showLastTurn() {
  const composer = document.querySelector(".composer textarea");
  if (!composer || isBack) return;
  history.scrollRestoration = "manual";
  addEventListener("pagehide", () => (history.scrollRestoration = "auto"));
  const last = [...document.querySelectorAll(".turn")].at(-1);
  addEventListener("load", () => setTimeout(() => last?.scrollIntoView({ block: "start" })));
  if (matchMedia("(pointer: fine)").matches) composer.focus({ preventScroll: true });
}

function showMessage() {
  const toast = document.getElementById("toast");
  toast.textContent = sessionStorage.getItem("message") ?? "";
  sessionStorage.removeItem("message");
  toast.addEventListener("click", () => (toast.textContent = ""));
}

// A view that the browser has kept in memory may show a note, or a busy form, as it no longer is.
addEventListener("pageshow", (event) => event.persisted && location.reload());
[...document.forms].forEach(restoreDrafts);
document.querySelectorAll("[data-live]").forEach(follow);
document.querySelectorAll(".document img").forEach(markIfMissing);
if (!isBack) document.querySelector("[data-focus]")?.focus();
offerUnanswered();
showMessage();
showPassage();
showLastTurn();
