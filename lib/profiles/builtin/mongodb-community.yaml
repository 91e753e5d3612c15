version: 1
name: mongodb-community
operator: MongoDB Community Operator
source: >-
  Only its guide to database users, with no version recorded.
kinds:
  - match: { group: mongodbcommunity.mongodb.com, kinds: [MongoDBCommunity] }
    references:
      # This is only the start of the name of a Secret that the operator makes.
      ignore: ['spec.users[].scramCredentialsSecretName']
