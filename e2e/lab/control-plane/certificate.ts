import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { findProgram } from './find-program';
import { LOOPBACK } from './ports';

/** Self-signed, so it is at once the authority, a server's certificate and an administrator's. */
export interface Certificate {
  cert: Buffer;
  key: Buffer;
  certFile: string;
  keyFile: string;
}

export async function createCertificate(folder: string): Promise<Certificate> {
  const certFile = path.join(folder, 'cert.pem');
  const keyFile = path.join(folder, 'key.pem');
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'prime256v1' });
  writeFileSync(keyFile, privateKey.export({ type: 'sec1', format: 'pem' }));
  execFileSync(await findProgram('openssl'), [
    ...['req', '-new', '-x509', '-days', '7', '-key', keyFile, '-out', certFile],
    ...['-subj', '/O=system:masters/CN=certified-admin'],
    ...['-addext', `subjectAltName=IP:${LOOPBACK},DNS:localhost`],
  ]);
  return { cert: readFileSync(certFile), key: readFileSync(keyFile), certFile, keyFile };
}
