Feature: Input as people and models type it
  Lenient in form, strict in meaning.

  Scenario Outline: Every form of a number gives the same result
    Then <clean> can also be given as <forms> in:
      | tool            | arguments                                                                               |
      | stock_add       | {"items": [{"product": "Sugar", "amount": VALUE, "unit_price": VALUE}], "dry_run": true} |
      | stock_add       | {"items": [{"product": "Sugar", "amount": 1, "total_price": VALUE}], "dry_run": true}   |
      | stock_consume   | {"items": [{"product": "Sugar", "amount": VALUE}], "dry_run": true}                     |
      | stock_open      | {"product": "Sugar", "amount": VALUE, "dry_run": true}                                  |
      | stock_move      | {"product": "Sugar", "amount": VALUE, "to_location": "Cellar", "dry_run": true}         |
      | stock_count     | {"items": [{"product": "Sugar", "amount": VALUE}], "dry_run": true}                     |
      | product_create  | {"items": [{"name": "A", "stock_unit": "l", "purchase_unit": "Bottle", "location": "Pantry", "stock_units_per_purchase_unit": VALUE}], "dry_run": true} |
      | shopping_add    | {"items": [{"product": "Sugar", "amount": VALUE}], "dry_run": true}                     |
      | shopping_update | {"items": [{"item": "Butter", "amount": VALUE}], "dry_run": true}                       |
      | shopping_fill   | {"source": "recipe", "recipe": "Pizza", "servings": VALUE, "dry_run": true}             |
      | recipe_get      | {"recipe": "Pizza", "servings": VALUE}                                                  |
      | recipe_cook     | {"recipe": "Pancakes", "servings": VALUE, "dry_run": true}                              |
      | recipe_save     | {"recipe": "Omelette", "servings": VALUE, "ingredients": [{"product": "Eggs", "amount": VALUE}]} |
      | meal_plan_add   | {"items": [{"day": "today", "recipe": "Pizza", "servings": VALUE}]}                     |
      | record_update   | {"entity": "products", "record": "Rice", "fields": {"calories": VALUE, "min_stock_amount": VALUE}} |
      | record_create   | {"entity": "shopping_items", "fields": {"product_id": "Rice", "amount": VALUE}}         |

    Examples:
      | clean | forms                                      |
      | 1.5   | ["1.5", " 1,5 ", "3/2", "1 1/2", "1½"]     |
      | 0.5   | ["½", "1/2", "0,500"]                      |

  Scenario: A number that could mean two things is refused
    Then "1,500" is refused, saying "could mean 1.500 or 1500", in:
      | tool            | arguments                                                                 |
      | stock_add       | {"items": [{"product": "Sugar", "amount": VALUE}]}                        |
      | stock_add       | {"items": [{"product": "Sugar", "amount": 1, "total_price": VALUE}]}      |
      | stock_consume   | {"items": [{"product": "Sugar", "amount": VALUE}]}                        |
      | stock_open      | {"product": "Sugar", "amount": VALUE}                                     |
      | stock_move      | {"product": "Sugar", "amount": VALUE, "to_location": "Cellar"}            |
      | stock_count     | {"items": [{"product": "Sugar", "amount": VALUE}]}                        |
      | product_create  | {"items": [{"name": "A", "stock_unit": "g", "location": "Pantry", "min_stock": VALUE}]} |
      | shopping_add    | {"items": [{"product": "Sugar", "amount": VALUE}]}                        |
      | shopping_update | {"items": [{"item": "Butter", "amount": VALUE}]}                          |
      | shopping_fill   | {"source": "recipe", "recipe": "Pizza", "servings": VALUE}                |
      | recipe_get      | {"recipe": "Pizza", "servings": VALUE}                                    |
      | recipe_cook     | {"recipe": "Pancakes", "servings": VALUE}                                 |
      | recipe_save     | {"name": "A", "ingredients": [{"product": "Eggs", "amount": VALUE}]}      |
      | meal_plan_add   | {"items": [{"day": "today", "product": "Rice", "amount": VALUE}]}         |
      | record_update   | {"entity": "products", "record": "Rice", "fields": {"calories": VALUE}}   |
      | record_create   | {"entity": "shopping_items", "fields": {"product_id": "Rice", "amount": VALUE}} |
      | record_list     | {"entity": "products", "where": {"field": "calories", "value": VALUE}}    |
      | stock_list      | {"offset": VALUE}                                                         |

  Scenario Outline: Every form of a date gives the same result
    Then <clean> can also be given as <forms> in:
      | tool          | arguments                                                                                |
      | stock_add     | {"items": [{"product": "Rice", "amount": 1, "due": VALUE}], "purchased": VALUE, "dry_run": true} |
      | overview      | {"from": VALUE, "to": VALUE, "include": "tasks"}                                         |
      | history       | {"from": VALUE, "to": VALUE}                                                             |
      | export        | {"what": "calendar", "from": VALUE, "to": VALUE}                                         |
      | shopping_fill | {"source": "meal_plan", "from": VALUE, "to": "+1d", "dry_run": true}                     |
      | stock_count   | {"items": [{"product": "Rice", "amount": 1, "due": VALUE}], "dry_run": true}             |
      | record_list   | {"entity": "stock_entries", "where": {"field": "purchased_date", "value": VALUE}}        |
      | meal_plan_add | {"items": [{"day": VALUE, "note": "Out"}]}                                               |
      | record_create | {"entity": "tasks", "fields": {"name": "A", "due_date": VALUE}}                          |
      | record_update | {"entity": "tasks", "record": "#1", "fields": {"due_date": VALUE}}                       |

    Examples:
      | clean        | forms                                                           |
      | "2025-12-24" | ["24.12.2025", " 24/12/2025 ", "2025/12/24", "2025-12-24T09:30"] |
      | "{today-1}"  | ["Yesterday", "-1d", "- 1 DAY"]                                 |

  Scenario: Every form of a time gives the same result
    Then "2025-12-24 09:30:00" can also be given as ["24.12.2025 9:30", "2025-12-24T09:30"] in:
      | tool      | arguments                                                 |
      | mark_done | {"kind": "battery", "name": "Smoke alarm", "when": VALUE} |

  Scenario: A weekday looks back for what was done and ahead for what is due
    When the agent calls stock_add with {"items": [{"product": "Rice", "amount": 1, "due": "Wednesday"}], "purchased": "wednesday"}
    Then Grocy has one stock row with {"product": "Rice", "purchased_date": "{last wednesday}", "best_before_date": "{next wednesday}"}

  Scenario: A date that could mean two things is refused
    Then "03/04/2027" is refused, saying "day first or month first", in:
      | tool          | arguments                                                       |
      | stock_add     | {"items": [{"product": "Rice", "amount": 1, "due": VALUE}]}     |
      | stock_add     | {"items": [{"product": "Rice", "amount": 1}], "purchased": VALUE} |
      | stock_count   | {"items": [{"product": "Rice", "amount": 1, "due": VALUE}]}     |
      | overview      | {"to": VALUE}                                                   |
      | history       | {"from": VALUE}                                                 |
      | export        | {"what": "calendar", "to": VALUE}                               |
      | shopping_fill | {"source": "meal_plan", "to": VALUE}                            |
      | meal_plan_add | {"items": [{"day": VALUE, "note": "Out"}]}                      |
      | mark_done     | {"kind": "task", "name": "Call the plumber", "when": VALUE}     |
      | record_create | {"entity": "tasks", "fields": {"name": "A", "due_date": VALUE}} |
      | record_update | {"entity": "tasks", "record": "#1", "fields": {"due_date": VALUE}} |
      | record_list   | {"entity": "tasks", "where": {"field": "due_date", "value": VALUE}} |

  Scenario Outline: Every way of naming a product finds it
    Then <clean> can also be given as <forms> in:
      | tool          | arguments                                                                  |
      | product_get   | {"product": VALUE}                                                         |
      | history       | {"name": VALUE}                                                            |
      | recipe_list   | {"ingredient": VALUE}                                                      |
      | record_list   | {"entity": "products", "record": VALUE}                                    |
      | stock_add     | {"items": [{"product": VALUE, "amount": 1}], "dry_run": true}              |
      | stock_consume | {"items": [{"product": VALUE, "amount": 1}], "dry_run": true}              |
      | stock_count   | {"items": [{"product": VALUE, "amount": 5}], "dry_run": true}              |
      | stock_open    | {"product": VALUE, "dry_run": true}                                        |
      | stock_move    | {"product": VALUE, "all": true, "to_location": "Cellar", "dry_run": true}  |
      | shopping_add  | {"items": [{"product": VALUE}], "dry_run": true}                           |
      | record_delete | {"entity": "products", "record": VALUE, "delete_dependents": true, "dry_run": true} |
      | record_update | {"entity": "recipes", "record": "Omelette", "fields": {"product_id": VALUE}} |

    Examples:
      | clean           | forms                                                                                        |
      | "Crème fraîche" | ["Cre\\u0300me frai\\u0302che", "Crème\\u00a0fraîche", "  CREME  FRAICHE ", "#13", 13, "grcy:p:13"] |
      | "Ben’s tea"     | ["ben's tea", "0040000000017", 40000000017, 40000000017.0, "040000000017"]                   |

  Scenario Outline: The shape of a call is flexible
    Then <clean> can also be given as <forms> in:
      | tool   | arguments   |
      | <tool> | <arguments> |

    Examples:
      | tool          | arguments                                                                            | clean                                | forms                                                                        |
      | stock_consume | {"items": [{"product": "Eggs", "amount": 1, "spoiled": VALUE}], "dry_run": VALUE}    | true                                 | ["true", "TRUE", " yes", 1]                                                  |
      | stock_consume | {"items": [{"product": "Eggs", "amount": 1, "spoiled": VALUE}], "dry_run": true}     | false                                | ["false", "False", 0, null, ""]                                              |
      | stock_consume | {"items": [{"product": "Eggs", "amount": 1, "unit": VALUE, "location": VALUE}], "dry_run": true} | null                     | ["", " "]                                                                    |
      | stock_consume | {"items": [{"product": "Sugar", "amount": 100, "unit": VALUE}], "dry_run": true}     | "Gram"                               | ["g", "G", " grams ", "#4"]                                                  |
      | stock_consume | {"items": VALUE, "dry_run": true}                                                    | [{"product": "Eggs", "amount": 1}]   | [{"product": "Eggs", "amount": 1}, {"Product": "eggs", " AMOUNT": "1"}]      |
      | stock_list    | {"status": VALUE, "limit": "2"}                                                      | "due_soon"                           | ["DUE_SOON", " due soon ", "Due-Soon"]                                       |
      | record_update | {"entity": "Locations ", "record": "cellar", "fields": VALUE}                        | [{"name": "is_freezer", "value": "1"}] | [{"is_freezer": true}, {"name": "IS_FREEZER", "value": 1}]                 |

  Scenario: An unknown argument is refused with the known ones
    When the agent calls stock_list with {"query": "milk"}
    Then it is refused with INVALID_ARGUMENT, saying "Use: search, location"
    And Grocy was sent nothing
