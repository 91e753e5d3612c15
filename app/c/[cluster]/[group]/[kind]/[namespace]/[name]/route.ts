import { handlersFor } from '@/server/web/api/handlers';

export const { GET, POST, PUT, PATCH, DELETE } = handlersFor(
  '/c/{cluster}/{group}/{kind}/{namespace}/{name}',
);
