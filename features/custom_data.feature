Feature: User fields and custom entities

  Scenario Outline: A user field of each type is checked, stored and read back
    Given the agent has called file_upload with {"group": "userfiles", "name": "label.png", "content_base64": "{png}"}
    And a userfields record {"entity": "equipment", "name": "extra", "type": "<type>", "config": "Red\nGreen\nBlue"}
    When I change the equipment record "Oven" to {"extra": <given>}
    Then it is done
    And Grocy's /userfields/equipment/1 has {"extra": <stored>}
    When I look at the equipment record "Oven"
    Then the answer has {"extra": <read>}
    When I change the equipment record "Oven" to {"extra": <bad>}
    Then it is refused with <code>

    Examples:
      | type             | given                                              | stored                       | read                                               | bad                   | code             |
      | text-single-line | "A & B"                                            | "A & B"                      | "A & B"                                            | "<b>bold</b>"         | INVALID_ARGUMENT |
      | text-multi-line  | "one\\u000atwo"                                     | "one\\u000atwo"               | "one\\u000atwo"                                     | "bell\\u0007"          | INVALID_ARGUMENT |
      | number-integral  | "-3"                                               | "-3"                         | -3                                                 | 1.5                   | INVALID_ARGUMENT |
      | number-decimal   | "1,5"                                              | "1.5"                        | 1.5                                                | "abc"                 | INVALID_ARGUMENT |
      | number-currency  | 12.99                                              | "12.99"                      | 12.99                                              | "1,500"               | INVALID_ARGUMENT |
      | date             | "24.12.2027"                                       | "2027-12-24"                 | "2027-12-24"                                       | "2027-02-30"          | INVALID_ARGUMENT |
      | datetime         | "2027-12-24T18:30"                                 | "2027-12-24 18:30:00"        | "2027-12-24 18:30:00"                              | "2027-12-24 25:00"    | INVALID_ARGUMENT |
      | checkbox         | true                                               | "1"                          | true                                               | "maybe"               | INVALID_ARGUMENT |
      | preset-list      | "green"                                            | "Green"                      | "Green"                                            | "Mauve"               | INVALID_ARGUMENT |
      | preset-checklist | ["red", "Blue"]                                    | "Red,Blue"                   | ["Red", "Blue"]                                    | "Red, Mauve"          | INVALID_ARGUMENT |
      | link             | "https://example.com/?a=1&copy=2"                  | "…?a=1&copy=2"               | "https://example.com/?a=1&copy=2"                  | "javascript:alert(1)" | INVALID_ARGUMENT |
      | link-with-title  | {"title": "Maker", "link": "https://example.com/"} | "…Maker"                     | {"title": "Maker", "link": "https://example.com/"} | "Maker"               | INVALID_ARGUMENT |
      | file             | "label.png"                                        | "bGFiZWwucG5n_bGFiZWwucG5n"  | "label.png"                                        | "absent.pdf"          | NOT_FOUND        |
      | image            | "label.png"                                        | "bGFiZWwucG5n_bGFiZWwucG5n"  | "label.png"                                        | "absent.png"          | NOT_FOUND        |

  Scenario: A product's user field shows with the product, and can be cleared
    Given a userfields record {"entity": "products", "name": "organic", "type": "checkbox"}
    When I change the products record "Eggs" to {"organic": true}
    And the agent calls product_get with {"product": "Eggs"}
    Then the answer has {"user_fields": {"organic": true}}
    When the agent calls record_list with {"entity": "products", "where": {"field": "organic", "value": true}}
    Then its items are named Eggs
    When I delete the userfields record "organic"
    Then it is refused with IN_USE
    When the agent calls record_update with {"entity": "products", "record": "Eggs", "clear_fields": "organic"}
    Then it is done
    And Grocy's /userfields/products/1 has {"organic": null}

  Scenario Outline: A stock entry takes a value, whether or not a purchase made it
    Given a userfields record {"entity": "stock_entries", "name": "lot", "type": "text-single-line"}
    And the agent has called stock_open with {"product": "Eggs"}
    When I change the stock_entries record "#<entry>" to {"lot": "A1"}
    Then it is done
    And Grocy's /objects/stock/<entry> has {"amount": <amount>, "userfields": {"lot": "A1"}}
    When I change the stock_entries record "#<entry>" to {"lot": "B2"}
    Then Grocy has one stock row with {"userfields": {"lot": "B2"}}
    When the agent calls record_update with {"entity": "stock_entries", "record": "#<entry>", "clear_fields": "lot"}
    Then Grocy's /objects/stock/<entry> has {"userfields": {"lot": null}}

    Examples:
      | entry | amount |
      | 1     | 1      |
      | 27    | 3      |

  Scenario: A custom entity is used like any other
    Given a userentities record {"name": "plants", "caption": "House plants"}
    And a userfields record {"entity": "plants", "name": "name", "type": "text-single-line", "input_required": true}
    And a userfields record {"entity": "plants", "name": "watered", "type": "date", "default_value": "now"}
    And a plants record {"name": "Fern"}
    And a plants record {"name": "Cactus", "watered": "-3w"}
    When the agent calls record_list with {"entity": "plants", "where": {"field": "watered", "op": "<", "value": "-1w"}}
    Then the answer has {"items": [{"name": "Cactus", "watered": "{today-21}"}]}
    When I look at the plants record "fern"
    Then the answer has {"watered": "{today}"}
    When the agent calls record_fields
    Then the answer has {"custom_entities": ["plants"]}
    When I create a plants record {"watered": "today"}
    Then it is refused with INVALID_ARGUMENT, saying "name is required"
    When I change the userentities record "plants" to {"name": "flowers"}
    Then it is refused with INVALID_ARGUMENT, saying "hide its fields"
    When I delete the userentities record "plants"
    Then it is refused with IN_USE
    When I delete the userentities record "plants" with its dependents
    Then it is done
    And Grocy has no userobjects rows with {}
    And Grocy has no userfields rows with {}
