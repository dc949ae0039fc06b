export default { apps: { shop: { instruction: 'You help customers.', model: 'offline' } } };
