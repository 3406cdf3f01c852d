// `node provider.mjs PORT CALLBACK`. The login is the `sub`, and any password works.
// A PUT to /people/SUB sets that person's claims.
import { json } from "node:stream/consumers";
import Provider from "oidc-provider";

const [port, callback] = process.argv.slice(2);
const people = new Map();
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "handrail", client_secret: "secret", redirect_uris: [callback] }],
  claims: {
    email: ["email", "email_verified"],
    profile: ["given_name", "preferred_username", "tid", "idp"],
  },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...people.get(sub), sub }) }),
});
provider.use(async (context, next) => {
  if (context.method !== "PUT") return next();
  people.set(context.path.replace("/people/", ""), await json(context.req));
  context.status = 204;
});
provider.listen(Number(port), "127.0.0.1");
