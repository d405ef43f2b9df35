Feature: What the server never reaches

  @live
  Scenario: Every operation of Grocy's API has its verdict
    Then every operation and entity in Grocy's API document has exactly one verdict
    And every setting of a product, a chore and their pages has a verdict

  Scenario: No tool reaches accounts, keys, permissions, user pictures, links, printers, look-ups or secrets
    Then each of these calls answers as shown:
      | tool          | arguments                                                                                  | code             | saying          |
      | record_list   | {"entity": "users"}                                                                        | INVALID_ARGUMENT | is no entity    |
      | record_create | {"entity": "users", "fields": {"username": "x", "password": "x"}}                          | INVALID_ARGUMENT | is no entity    |
      | record_list   | {"entity": "sessions"}                                                                     | INVALID_ARGUMENT | is no entity    |
      | record_list   | {"entity": "api_keys"}                                                                     | INVALID_ARGUMENT | never reachable |
      | record_delete | {"entity": "api_keys", "record": "#1"}                                                     | INVALID_ARGUMENT | never reachable |
      | record_list   | {"entity": "permission_hierarchy"}                                                         | INVALID_ARGUMENT | never reachable |
      | record_list   | {"entity": "../users/1/permissions"}                                                       | INVALID_ARGUMENT | is no entity    |
      | record_create | {"entity": "userfields", "fields": {"entity": "users", "name": "pin", "type": "link"}}     | INVALID_ARGUMENT | is no entity    |
      | file_read     | {"group": "userpictures", "name": "alex.png"}                                              | INVALID_ARGUMENT | must be one of  |
      | file_upload   | {"group": "userpictures", "name": "a.png", "content_base64": "{png}"}                      | INVALID_ARGUMENT | must be one of  |
      | file_read     | {"group": "userfiles", "name": "../../config.ini"}                                         | INVALID_ARGUMENT | no path         |
      | export        | {"what": "sharing_link"}                                                                   | INVALID_ARGUMENT | must be one of  |
      | export        | {"what": "shopping_list", "format": "thermal"}                                             | INVALID_ARGUMENT | must be one of  |
      | stock_add     | {"items": [{"product": "Eggs", "amount": 1, "stock_label_type": 1}]}                       | INVALID_ARGUMENT | Unknown         |
      | record_update | {"entity": "products", "record": "Eggs", "fields": {"auto_reprint_stock_label": 1}}        | INVALID_ARGUMENT | no field        |
      | product_get   | {"product": "2999999999991"}                                                               | NO_MATCH         | No product      |
      | product_get   | {"product": "1/printlabel"}                                                                | NO_MATCH         | No product      |
      | record_update | {"entity": "stock_log", "record": "#1", "fields": {"amount": 9}}                           | INVALID_ARGUMENT | history         |
      | stock_list    | {"url": "http://127.0.0.1/"}                                                               | INVALID_ARGUMENT | Unknown         |
      | household     | {}                                                                                         |                  |                 |
    And the answer does not mention "LDAP"
    And Grocy's /system/config has {"LDAP_BIND_PW": "synthetic-directory-password"}
    And Grocy was sent nothing but GET
    And no request matched api_keys|permission|/users/|userpictures|sharing|print|lookup

  Scenario: User fields of users stay out of sight
    Given someone else has created a user field for all users, named pin, with the caption PIN, with the type text-single-line
    When the agent calls record_list with {"entity": "userfields"}
    Then the answer has {"items": []}
    When I delete the user field "#1"
    Then it is refused with NOT_FOUND

  Scenario: A read-only profile only ever reads
    Given I have uploaded {png} as "a.png" to the user files
    And the profile has {"access": "read_only"}
    And the proxy's record starts afresh
    Then the server lists 13 tools
    And each of these calls answers as shown:
      | tool          | arguments                               |
      | overview      | {}                                      |
      | household     | {}                                      |
      | stock_list    | {}                                      |
      | product_get   | {"product": "Eggs"}                     |
      | history       | {}                                      |
      | report        | {"about": "value", "chart": true}       |
      | shopping_list | {}                                      |
      | recipe_list   | {}                                      |
      | recipe_get    | {"recipe": "Pizza"}                     |
      | record_list   | {"entity": "chores"}                    |
      | record_fields | {}                                      |
      | file_read     | {"group": "userfiles", "name": "a.png"} |
      | export        | {"what": "calendar"}                    |
    And that was every listed tool
    And every write tool, called by name, gets READ_ONLY
    And Grocy was sent nothing but GET

  Scenario: A key with no permissions is told which one it lacks
    Given the profile has {"api_key": "{guest key}"}
    When I buy 1 Milk
    Then the answer has {"code": "FORBIDDEN", "changed": false, "message": "…STOCK_PURCHASE"}
    When the agent calls mark_done with {"kind": "chore", "name": "Mop the floor"}
    Then the answer has {"code": "FORBIDDEN", "changed": false}
    When the agent calls household
    Then its people are Ben
    And it warns "USERS_READ"

  Scenario: A wrong key is refused
    Given the profile has {"api_key": "revoked"}
    When the agent calls stock_list
    Then it is refused with UNAUTHORIZED, saying "Manage API keys"

  @tls
  Scenario: A certificate must come from the enrolled authority
    When the agent calls stock_list with {"search": "Eggs"}
    Then the answer lists Eggs
    When the profile is changed to {"ca_path": null}
    And I buy 1 Milk
    Then it is refused with TLS_ERROR
    And Grocy was sent nothing

  @tls
  Scenario: Proxy variables are ignored
    Given every proxy variable points at the proxy's own port
    When the agent calls stock_list with {"search": "Eggs"}
    Then the answer lists Eggs

  Scenario Outline: A profile that points outside the policy is never used
    Given the profile has {"api_base": "<base>"}
    When the agent calls stock_list
    Then it is refused with PROFILE_INVALID
    And Grocy was sent nothing

    Examples:
      | base                    |
      | http://me:pw@{host}/api |
      | http://{host}/a/../api  |
      | http://{host}/a%2Fb/api |
