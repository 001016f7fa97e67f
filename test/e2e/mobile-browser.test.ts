import { expect, test } from "bun:test";
import type { MobileState } from "../../src/protocol/web.ts";
import { type AttachedSession, eventually, SESSION_NAME, type Session, startSession } from "../support/index.ts";
import { type ConnectOptions, startWeb, type WebClient } from "../support/web.ts";

const PHONE = { columns: 44, rows: 20 };

function startDesktop(config = ""): Promise<AttachedSession> {
  return startSession({ columns: 120, rows: 40, config: `web_sharing "on"\n${config}` });
}

async function connect(session: Session, options: ConnectOptions = PHONE): Promise<WebClient> {
  return (await startWeb(session.home)).connect(SESSION_NAME, { isBrowser: true, ...options });
}

async function connectPhone(session: Session, options: ConnectOptions = PHONE): Promise<WebClient> {
  const phone = await connect(session, options);
  phone.send({ type: "DescribeDevice", is_phone: true });
  await expectState(phone, { is_mobile: true });
  return phone;
}

function expectState(page: WebClient, wanted: Partial<Record<keyof MobileState, unknown>>): Promise<unknown> {
  return eventually(() =>
    expect(page.controls.findLast((control) => control.type === "MobileState")?.payload).toMatchObject(wanted),
  );
}

function expectSize(session: Session, wanted: string): Promise<unknown> {
  return eventually(async () => {
    const pane = (await session.panes()).find(({ is_plugin }) => !is_plugin)!;
    expect(`${pane.pane_content_columns}x${pane.pane_content_rows}`).toBe(wanted);
  });
}

test("a phone's page gets the bare pane, and never resizes it under another client", async () => {
  await using session = await startDesktop();
  session.type("trap 'echo re''sized' WINCH; echo ready''!\r");
  await session.waitFor("ready!");
  const phone = await connectPhone(session);
  await expectState(phone, { render_prefs: { single_pane: true, fit: false } });
  phone.type("stty size\r");
  await phone.waitFor("38 120");
  expect(phone.text()).not.toMatch(/resized|Tab #1|Esc +Tab/);
});

test("a client that is no browser has its say in the size from the first frame", async () => {
  await using session = await startDesktop();
  const terminal = await connect(session, { ...PHONE, isBrowser: false });
  await terminal.waitForPrompt();
  terminal.type("stty size\r");
  await terminal.waitFor("18 44");
});

test("a page that describes no device counts as a terminal, and gets no state", async () => {
  await using session = await startDesktop();
  const terminal = await connect(session);
  await expectSize(session, "44x18");
  await terminal.waitFor("Tab #1");
  expect(terminal.controls.map(({ type }) => type)).not.toContain("MobileState");
});

test("a small window is mobile, and the user's choice or a key overrules that", async () => {
  await using session = await startDesktop();
  const page = await connect(session, { columns: 100, rows: 35 });
  page.send({ type: "DescribeDevice", is_phone: false });
  await expectState(page, { is_mobile: false });
  page.resize(60, 35);
  await expectState(page, { is_mobile: true });
  page.send({ type: "DescribeDevice", is_phone: false, wants_mobile: false });
  await expectState(page, { is_mobile: false });
  await session.action("toggle-mobile-mode");
  await expectState(page, { is_mobile: true });
});

test('"never" turns the page\'s test off, but not the choice', async () => {
  await using session = await startDesktop('mobile_layout "never"');
  const page = await connect(session);
  page.send({ type: "DescribeDevice", is_phone: true });
  await expectState(page, { is_mobile: false });
  page.send({ type: "DescribeDevice", is_phone: true, wants_mobile: true });
  await expectState(page, { is_mobile: true });
});

test("a pane is fitted to the phone when it asks, until it leaves", async () => {
  await using session = await startDesktop();
  const page = await connectPhone(session);
  page.send({ type: "SetMobileRenderPreferences", single_pane: true, fit: true });
  await expectState(page, { session_name: SESSION_NAME, render_prefs: { single_pane: true, fit: true } });
  await expectSize(session, "44x20");
  page.close();
  await expectSize(session, "120x38");
});

test("the whole tab is panned over, or fitted until the phone leaves", async () => {
  await using session = await startDesktop();
  await session.action("new-pane", "--direction", "right", "--name", "on-the-right");
  await session.action("move-focus", "left");
  const phone = await connectPhone(session);
  phone.send({ type: "SetMobileRenderPreferences", single_pane: false, fit: false });
  await expectState(phone, { render_prefs: { single_pane: false } });
  phone.send({ type: "Pan", columns: 60, rows: -100 });
  await phone.waitFor("on-the-right");
  session.press("Ctrl o", "d");
  await expectState(phone, { render_prefs: { single_pane: false, fit: true } });
  expect((await session.tabs())[0]).toMatchObject({ display_area_columns: 44 });
  phone.close();
  await eventually(async () => expect((await session.tabs())[0]).toMatchObject({ display_area_columns: 120 }));
});

test("the page opens and chooses panes, and hears of their states and titles", async () => {
  await using session = await startDesktop();
  const phone = await connectPhone(session);
  phone.send({ type: "NewTab" });
  await expectState(phone, { active_pane: { pane_id: 1, tab_position: 1 } });
  phone.send({ type: "NewPaneInTab", tab_id: 0 });
  await expectState(phone, { active_pane: { pane_id: 2, tab_position: 0 } });
  phone.send({ type: "FocusPane", pane_id: 1, is_plugin: false });
  await expectState(phone, { active_pane: { pane_id: 1 } });
  await session.action("set-pane-state", "--pane-id", "2", "blocked");
  await expectState(phone, { panes: [{ pane_id: 0 }, { pane_id: 2, state: "blocked" }, { pane_id: 1 }] });
  phone.type("printf '\\033]2;titled\\a'; sleep 100\r");
  await expectState(phone, { panes: [{}, {}, { title: "titled" }] });
});

test("a read-only phone looks and pans, and changes nothing", async () => {
  await using session = await startDesktop();
  session.type("printf '%110s\\n' far''away\r");
  await session.waitFor("faraway");
  const phone = await connectPhone(session, { ...PHONE, readOnly: true });
  await phone.waitFor("printf");
  phone.send({ type: "SetMobileRenderPreferences", single_pane: true, fit: true });
  phone.send({ type: "NewTab" });
  phone.send({ type: "Pan", columns: 100, rows: 0 });
  await phone.waitFor("faraway");
  await expectSize(session, "120x38");
  expect(await session.tabs()).toHaveLength(1);
});

test("the question before quitting is shown whole, with its answers", async () => {
  await using session = await startDesktop();
  const phone = await connectPhone(session, { columns: 30, rows: 12 });
  phone.type("sleep 1000\r");
  await session.action("wait", "--pane-id", "0", "--state", "working");
  phone.press("Ctrl q");
  await phone.waitFor(/y:\s+quit,\s+d:\s+detach,\s+Esc:\s+cancel/);
});
