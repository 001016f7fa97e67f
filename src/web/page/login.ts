import { LINK_FRAGMENT } from "../../protocol/web.ts";
import { logIn, logInByLink, type Refusal } from "./api.ts";
import { brand } from "./brand.ts";
import { element } from "./dom.ts";

/** Why the link that opened the page did not log in. The form shows it once. */
let linkProblem = "";

/** If the page was opened by a login link, takes its secret out of the address and logs in with it. */
export async function followLoginLink(): Promise<void> {
  // A link that is opened over the page changes only the fragment, which loads nothing.
  addEventListener("hashchange", () => location.hash.startsWith(LINK_FRAGMENT) && location.reload());
  if (!location.hash.startsWith(LINK_FRAGMENT)) return;
  const secret = location.hash.slice(LINK_FRAGMENT.length);
  history.replaceState(null, "", location.pathname);
  await logInByLink(secret).catch(({ needsLogin, message }: Refusal) => {
    linkProblem = needsLogin ? "That login link has expired or has been used. Make another." : message;
  });
}

/** `done` is called once the browser has the cookie. */
export function loginView(hasExpired: boolean, done: () => void): HTMLElement {
  const token = element("input", {
    className: "text-input",
    type: "password",
    name: "token",
    autocomplete: "current-password",
    required: true,
  });
  const remember = element("input", { type: "checkbox" });
  const problem = element("p", { className: "problem", role: "alert" }, linkProblem);
  linkProblem = "";
  const submit = element("button", { className: "button primary" }, "Log in");

  const holdOff = (seconds: number): void => {
    submit.disabled = seconds > 0;
    submit.textContent = seconds > 0 ? `Try again in ${seconds} s` : "Log in";
    if (seconds > 0) setTimeout(() => holdOff(seconds - 1), 1000);
  };
  const refused = ({ status, needsLogin, message, retryAfterSeconds }: Refusal): void => {
    if (needsLogin) problem.textContent = "That token is not valid. It may have expired or been revoked.";
    else problem.textContent = status === 429 ? "There have been too many failed logins." : message;
    holdOff(retryAfterSeconds);
    token.select();
  };
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    submit.disabled = true;
    problem.textContent = "";
    logIn(token.value.trim(), remember.checked).then(done, refused);
  };

  const command = element("code", {}, "girih web --create-token");
  return element(
    "form",
    { className: "card login", onsubmit },
    brand(),
    element(
      "p",
      { className: "muted" },
      hasExpired ? "Your login has ended. Log in to go on." : "Log in to reach your sessions.",
    ),
    element("label", { className: "field" }, "Login token", token),
    element("label", { className: "check" }, remember, "Remember me for four weeks"),
    problem,
    submit,
    element("p", { className: "hint muted" }, "To make a token, run this on the host:", command),
  );
}
