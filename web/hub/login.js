// Trades the token for a cookie. The page itself never keeps it.

import { byId, fill } from "../app/dom.js";
import { sentence } from "../app/format.js";
import { explain, needsToken, signIn } from "./api.js";

const form = byId("login");
const token = /** @type {HTMLInputElement} */ (byId("token"));

/** @returns {Promise<void>} Settles once the hub has taken a token. */
export function askForToken() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  form.hidden = false;
  token.focus();
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      fill(byId("login-error"));
      try {
        await signIn(token.value.trim());
      } catch (error) {
        const why = needsToken(error) ? "That is not this hub's token." : sentence(explain(error));
        fill(byId("login-error"), why);
        token.select();
        return;
      }
      token.value = "";
      form.hidden = true;
      resolve();
    };
  });
}
