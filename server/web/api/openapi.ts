import { STATUS_CODES } from 'node:http';
import * as z from 'zod';
import { CLUSTER_HEADER } from '@/server/auth/identity/identity';
import { PROBLEM_TYPE, problemDetailsSchema } from '@/server/common/http-problem';
import { FORGERY_HEADER } from './route';
import type { Route } from './route';

type Node = Record<string, unknown>;

const SECURITY_SCHEMES = {
  kubernetesToken: { type: 'http', scheme: 'bearer' },
  tokenCluster: {
    type: 'apiKey',
    in: 'header',
    name: CLUSTER_HEADER,
    description: "The name or key of the token's cluster, where there are several.",
  },
};

function jsonSchema(schema: z.core.$ZodType, io: 'input' | 'output'): Node {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io });
  return rest;
}

function parameters({ path, query, method }: Route): Node[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const inQuery = Object.entries<z.core.$ZodType>(query?.shape ?? {}).map(([name, schema]) => ({
    name,
    in: 'query',
    schema: jsonSchema(schema, 'output'),
  }));
  const header = { name: FORGERY_HEADER, in: 'header', required: true, schema: { const: '1' } };
  return [...inPath, ...inQuery, ...(method === 'GET' ? [] : [header])];
}

function answerContent({ answer }: Route): Node | undefined {
  if (typeof answer === 'string') return { [answer]: { schema: { type: 'string' } } };
  return answer && { 'application/json': { schema: jsonSchema(answer, 'output') } };
}

function requestBody({ body, takesFile }: Route): Node | undefined {
  if (takesFile) return { required: true, content: { 'application/octet-stream': {} } };
  const content = body && { 'application/json': { schema: jsonSchema(body, 'input') } };
  return content && { required: true, content };
}

function operation(route: Route): Node {
  const { id, summary, status = 200 } = route;
  return {
    operationId: id,
    summary,
    parameters: parameters(route),
    requestBody: requestBody(route),
    responses: {
      [status]: { description: STATUS_CODES[status], content: answerContent(route) },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

export function describeApi(routes: Route[], version: string, baseUrl: string): Node {
  const paths: Record<string, Node> = {};
  for (const route of routes) {
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation(route) };
  }
  const problem = {
    description: 'An error',
    content: { [PROBLEM_TYPE]: { schema: jsonSchema(problemDetailsSchema, 'output') } },
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Crosscheck', version },
    servers: [{ url: baseUrl }],
    paths,
    // The empty choice: with no sign-in, a cookie or a proxy, a client sends nothing of its own.
    security: [{}, { kubernetesToken: [] }, { kubernetesToken: [], tokenCluster: [] }],
    components: { responses: { Problem: problem }, securitySchemes: SECURITY_SCHEMES },
  };
}
