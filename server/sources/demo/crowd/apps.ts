/** The services of a made-up shop, as `namespace/name`. */
export const APPS = [
  'shop/storefront',
  'shop/cart',
  'shop/checkout',
  'shop/catalog',
  'shop/search',
  'payments/ledger',
  'payments/refunds',
  'payments/fraud-scoring',
  'logistics/dispatch',
  'logistics/tracking',
  'logistics/warehouse',
  'identity/accounts',
  'identity/sessions',
  'analytics/reports',
].map((path) => {
  const [namespace = '', name = ''] = path.split('/');
  return { path, namespace, name };
});
