import { handlersFor } from '@/server/web/api/handlers';

export const { GET, POST, PUT, PATCH, DELETE } = handlersFor('/api/v1/export');
