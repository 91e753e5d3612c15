import { DAY, formatTime, HOUR } from '@/lib/model/time';
import type { SimulatedCluster } from '../simulation/cluster';
import type { Handle } from '../simulation/handle';
import { Operator } from '../simulation/operator';
import { APPS } from './apps';

const ISSUER = { group: 'cert-manager.io', kind: 'ClusterIssuer', name: 'public' };

/** Valid certificates, one that expired and still says Ready, and one that has failed for weeks. */
export function addCertificates(cluster: SimulatedCluster): void {
  const { schedule } = cluster;
  const operator = new Operator(cluster, {
    path: 'cert-manager/cert-manager',
    apiVersion: 'cert-manager.io/v1',
    kinds: ['Certificate', 'ClusterIssuer'],
    clusterScoped: ['ClusterIssuer'],
    manager: 'cert-manager-certificates-readiness',
  });
  const request = (namespace: string, name: string): Handle => {
    const spec = {
      dnsNames: [`${name}.example.com`],
      issuerRef: ISSUER,
      secretName: `${name}-tls`,
    };
    return operator.create('Certificate', `${namespace}/${name}`, spec);
  };

  schedule.backdate(80 * DAY, () => {
    const acme = { server: 'https://acme.example.com/directory' };
    const issuer = operator.create('ClusterIssuer', ISSUER.name, { acme });
    operator.reportReady(issuer, 'True', 'ACMEAccountRegistered', 'The account was registered');
  });
  APPS.forEach(({ path, namespace, name }, index) => {
    schedule.backdate((5 + 3 * index) * DAY, () => {
      const certificate = request(namespace, name);
      cluster.secret(`${path}-tls`, ['tls.crt', 'tls.key']);
      operator.reportReady(certificate, 'True', 'Ready', 'Certificate is up to date');
    });
  });

  schedule.backdate(79 * DAY, () => {
    const certificate = request('shop', 'partner-gateway');
    cluster.secret('shop/partner-gateway-tls', ['tls.crt', 'tls.key']);
    operator.reportReady(certificate, 'True', 'Ready', 'Certificate is up to date');
    operator.report(certificate, { notAfter: formatTime(schedule.now + 78 * DAY) });
  });

  const refusal = 'the order failed: no DNS record for spring-sale.example.com';
  const forgotten = schedule.backdate(23 * DAY, () => {
    const certificate = request('shop', 'spring-sale');
    operator.reportReady(certificate, 'False', 'Failed', `Issuing failed: ${refusal}`);
    return certificate;
  });
  schedule.every(HOUR, () => operator.event(forgotten, 'Warning', 'Failed', refusal), HOUR / 2);
}
