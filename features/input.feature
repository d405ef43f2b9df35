Feature: Input as people and models type it
  Lenient in form, strict in meaning.

  @live
  Scenario Outline: Every form of a date gives the same result
    Then <clean> can also be given as <forms> in:
      | request                                                              |
      | buy 1 Rice, due VALUE, bought VALUE, as a preview                    |
      | ask for the overview of tasks, from VALUE, until VALUE               |
      | look at the history, from VALUE, until VALUE                         |
      | export the calendar, from VALUE, until VALUE                         |
      | fill the list for the meal plan, from VALUE, until +1d, as a preview |
      | count 1 Rice, due VALUE, as a preview                                |
      | look for stock entries whose purchase date matches VALUE             |
      | plan the note Out for VALUE                                          |
      | create a task "A", due VALUE                                         |
      | set the due date of the task "#1" to VALUE                           |

    Examples:
      | clean        | forms                                                            |
      | "2025-12-24" | "24.12.2025", " 24/12/2025 ", "2025/12/24" or "2025-12-24T00:00" |
      | "{today-1}"  | "Yesterday", "-1d" or "- 1 DAY"                                  |

  Scenario: Every form of a time gives the same result
    Then "2025-12-24 09:30:00" can also be given as "24.12.2025 9:30" or "2025-12-24T09:30" in:
      | request                                   |
      | charge the battery "Smoke alarm" on VALUE |

  Scenario: A date that could mean two things is asked about
    Then "03/04/2027" is refused with DATE_NEEDED, saying "day first or month first", in:
      | request                                      |
      | buy 1 Rice, due VALUE                        |
      | buy 1 Rice, bought VALUE                     |
      | count 1 Rice, due VALUE                      |
      | ask for the overview, until VALUE            |
      | look at the history, from VALUE              |
      | export the calendar, until VALUE             |
      | fill the list for the meal plan, until VALUE |
      | plan the note Out for VALUE                  |
      | finish the task "Call the plumber" on VALUE  |
      | create a task "A", due VALUE                 |
      | set the due date of the task "#1" to VALUE   |
      | look for tasks whose due date matches VALUE  |

  @live
  Scenario Outline: Every way of naming a product finds it
    Then <clean> can also be given as <forms> in:
      | request                                                      |
      | look up VALUE                                                |
      | look at the history of VALUE                                 |
      | ask which recipes with VALUE there are                       |
      | look at the product "VALUE"                                  |
      | buy 1 VALUE, as a preview                                    |
      | use 1 VALUE, as a preview                                    |
      | count 5 VALUE, as a preview                                  |
      | open VALUE, as a preview                                     |
      | move all the VALUE to the Cellar, as a preview               |
      | list VALUE, as a preview                                     |
      | delete the product "VALUE" with its dependents, as a preview |
      | set the product of the recipe "Omelette" to VALUE            |

    Examples:
      | clean           | forms                                                                                               |
      | "Crème fraîche" | "Cre\\u0300me frai\\u0302che", "Crème\\u00a0fraîche", "  CREME  FRAICHE ", "#13", 13 or "grcy:p:13" |
      | "Ben’s tea"     | "ben's tea", "0040000000017", 40000000017, 40000000017.0 or "040000000017"                          |

  Scenario Outline: The shape of a call is flexible
    Then <clean> can also be given as <forms> in:
      | tool   | arguments   |
      | <tool> | <arguments> |

    Examples:
      | tool          | arguments                                                                                        | clean                                  | forms                                                                   |
      | stock_consume | {"items": [{"product": "Eggs", "amount": 1, "spoiled": VALUE}], "dry_run": VALUE}                | true                                   | ["true", "TRUE", " yes", 1]                                             |
      | stock_consume | {"items": [{"product": "Eggs", "amount": 1, "spoiled": VALUE}], "dry_run": true}                 | false                                  | ["false", "False", 0, null, ""]                                         |
      | stock_consume | {"items": [{"product": "Eggs", "amount": 1, "unit": VALUE, "location": VALUE}], "dry_run": true} | null                                   | ["", " "]                                                               |
      | stock_consume | {"items": [{"product": "Sugar", "amount": 100, "unit": VALUE}], "dry_run": true}                 | "Gram"                                 | ["g", "G", " grams ", "#4"]                                             |
      | stock_consume | {"items": VALUE, "dry_run": true}                                                                | [{"product": "Eggs", "amount": 1}]     | [{"product": "Eggs", "amount": 1}, {"Product": "eggs", " AMOUNT": "1"}] |
      | stock_list    | {"status": VALUE, "limit": "2"}                                                                  | "due_soon"                             | ["DUE_SOON", " due soon ", "Due-Soon"]                                  |
      | record_update | {"entity": "Locations ", "record": "cellar", "fields": VALUE}                                    | [{"name": "is_freezer", "value": "1"}] | [{"is_freezer": true}, {"name": "IS_FREEZER", "value": 1}]              |

  Scenario Outline: What is no flag is not taken for a missing one
    When the agent calls stock_add with {"items": [{"product": "Pesto", "amount": 1}], "dry_run": <value>}
    Then it is refused with INVALID_ARGUMENT, saying "dry_run must be"
    And Grocy was sent nothing

    Examples:
      | value  |
      | []     |
      | {}     |
      | [true] |
      | 2      |

  Scenario: An unknown argument is refused with the known ones
    When the agent calls stock_list with {"query": "milk"}
    Then it is refused with INVALID_ARGUMENT, saying "Use: search, location"
    And Grocy was sent nothing

  Scenario: each is advised only by a tool that takes it
    When I change Butter on the list to 3, counted in cup
    Then it is refused with NO_CONVERSION, saying "with each"
    When I change Butter on the list to 3, counted in cup, each 0.5 pack
    Then the answer lists 2 Pack of Butter
    When I undo that
    Then there is no conversion of Butter
    When I set the minimum of the product "Rice" to 2 cups
    Then its message is "Rice has no conversion from cups to Pack; record_create (quantity_unit_conversions) adds one. These work: Pack."

  @live
  Scenario: A day with no year is the near one, or a question
    When I buy 1 Yoghurt, due {today-2 without its year}
    Then the answer has {"items": [{"due": "{today-2}"}]}
    When I do the chore "Mop the floor" on {today+2 without its year}
    Then it is refused with DATE_NEEDED, saying "still to come ({today+2})"
    When the agent calls stock_add with {"purchased": "{today+2 without its year}", "items": [{"product": "Rice", "amount": 1}]}
    Then it is refused with DATE_NEEDED, saying "still to come ({today+2})"
    When I plan these meals:
      | day                        | recipe |
      | {today-1 without its year} | Pizza  |
    Then the answer has {"items": [{"day": "{today-1}"}]}
    And it has no warnings
    When I plan these meals:
      | day  | recipe |
      | -50w | Pizza  |
    Then it warns "is over a month ago"

  @live
  Scenario: Every tool takes a period
    Given I have bought 1 Rice
    When the agent calls history with {"name": "Rice", "from": "last 3 days"}
    Then the answer has {"from": "{today-2}", "to": "{today}"}
    And the answer lists Rice
    When the agent calls overview with {"from": "next 3 days"}
    Then the answer has {"from": "{today}", "to": "{today+3}"}
    When the agent calls export with {"what": "calendar", "from": "next 3 days"}
    Then the answer has {"from": "{today}", "to": "{today+3}"}
    When I plan these meals:
      | day       | recipe |
      | {today-2} | Pizza  |
      | {today-9} | Pizza  |
      | {today-6} | Pizza  |
    And the agent calls record_list with {"entity": "meal_plan", "where": [{"field": "day", "value": "last 7 days"}, {"field": "day", "op": "<", "value": "last 3 days"}]}
    Then the answer has {"items": [{"day": "{today-6}"}]}

  @live
  Scenario: Days with no year can lie on both sides of today
    Given I have bought 1 Rice
    When the agent calls history with {"name": "Rice", "from": "{today-3 without its year}", "to": "{today+3 without its year}"}
    Then the answer lists Rice
    When the agent calls overview with {"from": "{today-3 without its year}", "to": "{today+3 without its year}"}
    Then the answer has {"from": "{today-3}", "to": "{today+3}"}

  @live
  Scenario: Swapped days put nothing on the list
    When the agent calls shopping_fill with {"source": "meal_plan", "from": "{today+5 without its year}", "to": "{today+2 without its year}"}
    Then it is refused with INVALID_ARGUMENT, saying "Swap them"

  @live
  Scenario: A chore can be skipped for a near day with no year
    Given the agent calls record_update with {"entity": "chores", "record": "Mop the floor", "fields": {"due": "+2d"}}
    When the agent calls mark_done with {"name": "Mop the floor", "skip": true, "when": "{today+2 without its year}"}
    Then it is done
    And it has no warnings

  @live
  Scenario: A filter takes a day with no year as the near one
    When I plan these meals:
      | day       | recipe |
      | {today-1} | Pizza  |
    And the agent calls record_list with {"entity": "meal_plan", "where": [{"field": "day", "value": "{today-1 without its year}"}]}
    Then the answer has {"items": [{"day": "{today-1}"}]}
    And it has no warnings

  @live
  Scenario: A filter on what was bought looks back
    Given I have bought 1 Rice
    When the agent calls record_list with {"entity": "stock_entries", "search": "Rice", "where": [{"field": "purchased_date", "op": ">=", "value": "{today+2 without its year}"}]}
    Then the answer has {"items": [{"product_id": {"name": "Rice"}}]}
    And it has no warnings
