// Fills client-node's informer with a collection, and prints how many it has.
import { CustomObjectsApi, KubeConfig, makeInformer } from '@kubernetes/client-node';

const [kubeconfig, path] = process.argv.slice(2);
const [, , group, version, plural] = path.split('/');
const config = new KubeConfig();
config.loadFromFile(kubeconfig);
const api = config.makeApiClient(CustomObjectsApi);

const list = () => api.listClusterCustomObject({ group, version, plural });
const informer = makeInformer(config, path, list);
await informer.start();
console.log(informer.list().length);
process.exit();
