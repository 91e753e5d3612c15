// The least that Node can do to have a collection: page, parse and keep. Prints how many it has.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';

const [kubeconfig, path] = process.argv.slice(2);
const { clusters, users } = JSON.parse(readFileSync(kubeconfig, 'utf8'));
const { server, 'certificate-authority': authority } = clusters[0].cluster;
const headers = { authorization: `Bearer ${users[0].user.token}` };
const options = { headers, ca: readFileSync(authority) };

const kept = new Map();
let token = '';
do {
  const url = `${server}${path}?limit=500&continue=${encodeURIComponent(token)}`;
  const [response] = await once(https.get(url, options), 'response');
  const page = JSON.parse(Buffer.concat(await response.toArray()).toString());
  for (const item of page.items) kept.set(item.metadata.uid, item);
  token = page.metadata.continue;
} while (token);
console.log(kept.size);
