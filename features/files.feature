Feature: Files and exports

  Scenario: A picture comes back byte for byte, and is then deleted
    When the agent calls file_upload with {"name": "eggs.png", "content_base64": "{png}", "entity": "products", "record": "Eggs"}
    Then it is done
    And Grocy's productpictures holds {png} as "eggs.png"
    And Grocy has one products row with {"name": "Eggs", "picture_file_name": "eggs.png"}
    When the agent calls file_read with {"entity": "products", "record": "Eggs"}
    Then the file comes as an image of type image/png, byte for byte {png}
    When the agent calls file_delete with {"group": "productpictures", "name": "eggs.png"}
    Then it is done
    And its unlinked are named Eggs
    And Grocy's productpictures has no "eggs.png"
    And Grocy has one products row with {"name": "Eggs", "picture_file_name": null}

  Scenario Outline: A manual with a non-ASCII name comes back byte for byte, and is then deleted
    When the agent calls file_upload with {"group": "equipmentmanuals", "name": "<name>", "content_base64": "{pdf}"}
    Then it is done
    And the answer has {"name": "<stored>"}
    And Grocy's equipmentmanuals holds {pdf} as "<stored>"
    When the agent calls file_read with {"group": "equipmentmanuals", "name": "<stored>"}
    Then the file comes as a resource of type application/pdf, byte for byte {pdf}
    When the agent calls file_delete with {"group": "equipmentmanuals", "name": "<stored>"}
    Then it is done
    And Grocy's equipmentmanuals has no "<stored>"

    Examples: The second name's base64 holds a slash, which Grocy's own pages cannot follow
      | name               | stored             |
      | Backöfen 取説.pdf  | Backöfen 取説.pdf  |
      | aÿ.pdf             | _aÿ.pdf            |

  Scenario: A file in a user field is linked, read and unlinked
    Given a userfields record {"entity": "tasks", "name": "quote", "type": "file"}
    And the agent has called file_upload with {"name": "quote.pdf", "content_base64": "{pdf}", "entity": "tasks", "record": "Call the plumber"}
    When the agent calls file_read with {"entity": "tasks", "record": "Call the plumber"}
    Then the file comes as a resource of type application/pdf, byte for byte {pdf}
    When the agent calls file_delete with {"group": "userfiles", "name": "quote.pdf"}
    Then Grocy's /userfields/tasks/1 has {"quote": null}

  Scenario: A file is never overwritten, and a name is no proof of a picture
    Given the agent has called file_upload with {"group": "userfiles", "name": "fake.png", "content_base64": "{pdf}"}
    Then each of these calls answers as shown:
      | tool        | arguments                                                                      | code             | saying       |
      | file_upload | {"group": "userfiles", "name": "fake.png", "content_base64": "{png}"}          | CONFLICT         | already      |
      | file_upload | {"group": "productpictures", "name": "a.png", "content_base64": "{pdf}"}       | INVALID_ARGUMENT | takes PNG    |
      | file_upload | {"group": "userfiles", "name": "../../config.txt", "content_base64": "{pdf}"}  | INVALID_ARGUMENT | no path      |
      | file_upload | {"group": "userfiles", "name": "a.pdf", "content_base64": "/home/me/a.pdf"}    | INVALID_ARGUMENT | not a path   |
      | file_read   | {"group": "userfiles", "name": "absent.pdf"}                                   | NOT_FOUND        | no such file |
      | file_delete | {"group": "userfiles", "name": "absent.pdf"}                                   | NOT_FOUND        | no file      |
    When the agent calls file_read with {"group": "userfiles", "name": "fake.png"}
    Then the file comes as a resource of type application/pdf, byte for byte {pdf}

  Scenario: The calendar parses as iCalendar, even when a date in Grocy is broken
    Given a tasks record {"name": "Tom <tom@example.com>; Ben’s 🍵, and a name that is long enough to be folded over lines", "due_date": "+2d"}
    And someone sends Grocy PUT /objects/tasks/2 {"due_date": "next week"}
    When the agent calls export with {"what": "calendar", "to": "+1w"}
    Then the document parses as iCalendar, with these among its events:
      | summary                                                                                       | start     |
      | Due: Bread (2 Piece)                                                                          | {today+2} |
      | Task: Call the plumber (Ben)                                                                  | {today}   |
      | Task: Tom <tom@example.com>; Ben’s 🍵, and a name that is long enough to be folded over lines | {today+2} |
      | Dinner: Fresh pesto                                                                           | {today}   |
      | Chore: Run the dishwasher                                                                     |           |
    And the answer does not mention "http"
    And the answer does not mention "Eggs"

  Scenario: A list item that looks like a formula or like markup stays text
    Given the agent has called shopping_add with {"items": [{"text": "=1+1", "note": "*big*, \"soft\""}, {"product": "Flour", "amount": 2, "unit": "kg"}]}
    When the agent calls export with {"what": "shopping_list", "format": "csv"}
    Then the document parses as this CSV:
      | name   | amount | unit     | group  | note          |
      | Flour  | 2      | Kilogram | Baking |               |
      | Butter | 1      | Pack     | Dairy  | salted        |
      | '=1+1  | 1      |          |        | *big*, "soft" |
    And Grocy has one shopping_list row with {"note": "…=1+1"}
    When the agent calls export with {"what": "shopping_list", "format": "markdown"}
    Then the document is:
      """
      # Groceries

      ## Baking
      - [ ] 2 Kilogram Flour

      ## Dairy
      - [ ] 1 Pack Butter (salted)

      ## Other
      - [ ] 1 =1+1 (\*big\*, "soft")
      """
    When the agent calls export with {"what": "shopping_list", "list": "Hardware store"}
    Then the answer has {"document": "Hardware store\n\n- 2 Light bulbs\n"}
