version: 1
name: mongodb-community
operator: MongoDB Community Operator
source: >-
  API types at commit 025b8f85fa08, and its guide to database users at commit 033d0752a5a0.
kinds:
  - match: { group: mongodbcommunity.mongodb.com, kinds: [MongoDBCommunity] }
    references:
      fields:
        # The guide advises deleting this Secret once the database runs.
        - { field: 'spec.users[].passwordSecretRef.name', kind: Secret, optional: true }
      # This is only the start of the name of a Secret that the operator makes.
      ignore: ['spec.users[].scramCredentialsSecretName']
