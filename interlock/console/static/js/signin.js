// What stands in for the console until the server has accepted the caller.

import { keepToken, me, signOut } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { brand, button, notice } from "./parts/basics.js";
import { field, input } from "./parts/dialog.js";

const gate = (title, attributes, ...body) =>
  h("main.gate", h("form.card", attributes, brand(), h("h1", title), body));

export function signIn(refusal, retry) {
  function onsubmit(event) {
    event.preventDefault();
    keepToken(new FormData(event.target).get("token").trim());
    retry();
  }
  const token = input("token", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    title: "A token has no spaces, and begins with ilk_",
  });
  return gate(
    "Sign in",
    { onsubmit },
    h("p", "Whoever runs this server makes tokens with ", h("code", "interlock serve --add-token")),
    field("Token", token, "This tab keeps it until you close it or sign out."),
    h("div.refusal", { role: "alert" }, refusal && notice("stop", refusal)),
    h("button", { "data-kind": "primary" }, "Sign in"),
  );
}

export const noView = () =>
  gate(
    "This token cannot view",
    {},
    h("p", `The console needs the role view. The token of ${me.name} has: ${me.roles.join(", ")}.`),
    button("Sign out", signOut),
  );

export const unreachable = (error, retry) =>
  gate("The console cannot start", {}, notice("stop", error.message), button("Try again", retry));
