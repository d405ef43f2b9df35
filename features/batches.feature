@previewed
Feature: Several things in one call
  A line takes what it leaves out from the top level, sees the lines before it, and has its own undo.

  @live
  Scenario: All the spices move to a new rack
    Given I have created a product group "Spices"
    And I have set the product group of these products to Spices:
      | record       |
      | Saffron      |
      | Basil        |
      | Coffee beans |
    And I note the household
    When I move everything of Spices to the Rack, creating what is missing
    Then it is done
    And the answer lists:
      | name    | amount | from   | to   |
      | Basil   | 1      | Fridge | Rack |
      | Saffron | 2      | Pantry | Rack |
    And its things left behind are:
      | name         | amount | location | reason |
      | Coffee beans | 2000   | Pantry   | …tare  |
    And Grocy has 2 Saffron in the Rack
    When I undo that
    Then it is done
    And the household is as it was

  Scenario: The fridge is emptied into the cellar, and one thing is put back
    When I move everything from the Fridge to the Cellar
    Then it is done
    And there is no stock entry kept in the Fridge
    And Grocy has 10 Yoghurt in the Cellar
    And Grocy has 5 Milk in the Pantry
    When I remember the first item as the eggs
    And I undo the eggs
    Then Grocy has 4 Eggs in the Fridge
    And Grocy has 10 Yoghurt in the Cellar

  Scenario: A move takes its place from the top level, and goes on from the line before
    Given I note the stock
    When I move these to the Freezer:
      | product | amount | all | from location | to location | shelf life days |
      | Bread   | 1      |     |               |             |                 |
      | Eggs    |        | yes |               |             | 90              |
      | Eggs    | 3      |     |               | Cellar      | 1               |
      | Milk    | 2      |     | Pantry        |             | 30              |
    Then it is done
    And the answer lists:
      | name  | amount | from    | to      |
      | Bread | 1      | Pantry  | Freezer |
      | Eggs  | 4      | Fridge  | Freezer |
      | Eggs  | 3      | Freezer | Cellar  |
      | Milk  | 2      | Pantry  | Freezer |
    And Grocy has 1 Eggs in the Freezer
    When I undo that
    Then the stock is as it was

  Scenario: Several things are opened, one of them twice
    Given I note the stock
    When I open these:
      | product | amount |
      | Milk    |        |
      | Yoghurt | 2      |
      | Milk    | 2      |
    Then it is done
    And the answer lists 1 Milk, 2 Yoghurt and 2 Milk
    And there are 3 stock entries of Milk, marked open
    When I undo that
    Then the stock is as it was

  Scenario Outline: What is opened or moved gets the date that is given, and the rest keeps its own
    Given I note the stock
    When I <request>, due +33d
    Then it is done
    And the answer shows:
      | amount   | due        |
      | <amount> | {today+33} |
    And there is one stock entry best before {today+33}, with an amount of <amount>, <state>
    When I undo that
    Then it is done
    And the stock is as it was

    Examples:
      | request                           | amount | state               |
      | open 1 Milk                       | 1      | marked open         |
      | open 1 Oat milk                   | 1      | marked open         |
      | move 1 Bread to the Freezer       | 1      | kept in the Freezer |
      | move all the Bread to the Freezer | 2      | kept in the Freezer |

  Scenario: A date holds for every entry that the amount reaches
    When I move 4 Yoghurt to the Cellar, due +33d
    Then its amount is 4
    When I open 3 Milk, due +33d
    Then its amount is 3
    And there are 4 stock entries best before {today+33}
    And Grocy has 6 Yoghurt in the Fridge
    And Grocy has 7 Milk

  @live
  Scenario: A date reaches the right part of a purchase that has been split
    Given I have set the usual place of use of the product "Lemonade" to Fridge
    And I have set the move on opening of the product "Lemonade" to yes
    And I have moved 2 Äpfel to the Cellar
    And I have moved 1 Äpfel from the Pantry to the Cellar
    And I have opened 1 Yeast
    And I have moved 1 Dishwasher tabs to the Cellar
    Then each of these changes the stock, and is undone exactly, once:
      | request                                                     |
      | open 1 Lemonade, due +5d                                    |
      | open 4 Lemonade, due +5d                                    |
      | open 1 Äpfel, due +5d                                       |
      | open 8 Äpfel, due +5d                                       |
      | move 2 Äpfel from the Cellar to the Freezer, due +5d        |
      | move all the Äpfel from the Cellar to the Pantry, due never |
      | move 2 Yeast to the Cellar, due +5d                         |
      | move 1/3 Dishwasher tabs to the Cellar, due never           |
      | move everything of Baking to the Freezer, due +5d           |

  Scenario: A built-in unit that a record needs is created
    When I set the "stock_unit" of the product "Olive oil" to ml
    Then it is done
    And its new things include:
      | kind           |
      | quantity_units |
    When I undo that
    Then it is done
    And there is no unit "Millilitre"

  Scenario: A parent stands for its children
    When I open Chocolate
    Then it is done
    And the answer shows:
      | name           | amount | instead of |
      | Dark chocolate | 1      | Chocolate  |
    When I move 4 Chocolate to the Cellar
    Then the answer lists 3 Dark chocolate and 1 White chocolate
    And Grocy has 1 White chocolate in the Pantry

  Scenario: One bottle is empty, and the next is opened
    Given I have opened 1 Lemonade
    And I note the stock
    When I use 1 Lemonade, opening the next
    Then it is done
    And Grocy has 3 Lemonade
    And there is one stock entry of Lemonade, marked open, with an amount of 1
    When I undo that
    Then the stock is as it was
    When I use 4 Lemonade, opening the next
    Then it warns "none was opened"
    When I use 1 Milk from the Pantry, opening the next
    Then there is one stock entry of Milk, marked open, kept in the Pantry

  Scenario: What is opened goes into the fridge, and the rest stays
    Given I note the stock
    When I open 1 Lemonade for the Fridge
    Then it is done
    And there is one stock entry of Lemonade, marked open, kept in the Fridge, with an amount of 1
    And Grocy has 3 Lemonade in the Pantry
    When I undo that
    Then the stock is as it was

  Scenario: The newest and the oldest purchase need no id
    Given I have bought 1 Basil, due +9d
    When I set the "due" of the stock entry "newest basil" to +5d
    And I set the "due" of the stock entry "oldest basil" to +1d
    Then Basil is stocked as:
      | best before |
      | {today+1}   |
      | {today+5}   |

  Scenario: No chocolate is left, of any kind
    When I count 0 Chocolate
    Then the answer lists 0 Dark chocolate and 0 White chocolate
    And there is no stock entry of Dark chocolate
    When I look at the history of Chocolate, 2 at a time
    Then the pages hold each of Grocy's 4 rows once, by undo

  Scenario: A name that one line gives up is taken by the next, and both go back
    When I change these products:
      | record   | "name"   |
      | Milk     | Cow milk |
      | Oat milk | Milk     |
    And I undo that
    Then it is done
    And there is one product "Oat milk"

  @live
  Scenario: Fifteen products get a minimum
    Given I note the household
    When I set the "min_stock" of these products to 1:
      | record          | "min_stock_amount" |
      | Eggs            | 6                  |
      | Sugar           |                    |
      | Flour           | 0.5 kg             |
      | Olive oil       | 1 l                |
      | Tomato          |                    |
      | Sieved tomatoes |                    |
      | Milk            |                    |
      | Oat milk        |                    |
      | Äpfel           |                    |
      | Yoghurt         |                    |
      | Bread           |                    |
      | Rice            |                    |
      | Mozzarella      |                    |
      | Yeast           |                    |
      | Basil           |                    |
    Then it is done
    And there are 13 products with a minimum of 1
    And there is one product "Flour", with a minimum of 500
    When I remember that as the call
    And I remember the first item as the eggs
    And I undo the eggs
    Then there is one product "Eggs", with a minimum of 0
    And there are 13 products with a minimum of 1
    When I undo the call
    Then the household is as it was

  @live
  Scenario: Five tasks are handed out
    Given I note the household
    When I create these tasks assigned to Ben:
      | "name"        | "due"       | "assigned_to" | "category" |
      | Mow the lawn  | tomorrow    |               | House      |
      | Book the vet  | 24 Dec 2099 | Alex          |            |
      | Fix the tap   |             |               |            |
      | Pay the rent  | 2099-02     | Alex          |            |
      | Sort the shed |             |               |            |
    Then it is done
    And there are 4 tasks assigned to Ben
    And there is one task "Book the vet", due 2099-12-24, assigned to Alex
    And there is one task "Pay the rent", due 2099-02-28
    When I undo that
    Then the household is as it was

  @live
  Scenario: A new record can be used by the next line
    Given I note the household
    When I create these:
      | entity     | "name" | "location" | "stock_unit" | "entity" | "type"           | "colour" |
      | location   | Shed   |            |              |          |                  |          |
      | user field | colour |            |              | products | text-single-line |          |
      | product    | Twine  | Shed       | Piece        |          |                  | green    |
    Then it is done
    And there is one product "Twine", kept in the Shed
    And Grocy keeps green as the "colour" of the product #31
    When I undo that
    Then the household is as it was

  @live
  Scenario: A custom entity is made with its fields, and its records after that
    Given I note the household
    When I create these:
      | entity        | "name" | "entity" | "type"           |
      | custom entity | plants |          |                  |
      | user field    | light  | plants   | text-single-line |
    Then it is done
    When I undo that
    Then the household is as it was
    When I create these:
      | entity        | "name" |
      | custom entity | plants |
      | plants        | Fern   |
    Then it is refused with CONFLICT, saying "second call"

  @live
  Scenario: A stock unit changes beside other edits, but not beside an amount that counts it
    Given I note the household
    When I change these:
      | entity      | record   | "stock_unit" | "amount" |
      | product     | Potatoes | g            |          |
      | stock entry | #6       |              | 2 kg     |
    Then it is refused with CONFLICT, saying "Item 1 already"
    When I change these products:
      | record   | "stock_unit" | "minimum" |
      | Potatoes | g            |           |
      | Eggs     |              | 6         |
    Then it is done
    And Grocy has 3000 Potatoes
    When I undo that
    Then the household is as it was

  @live
  Scenario: What the fields name is created along with the records
    Given I note the household
    When I create these, creating what is missing:
      | entity     | "recipe" | "product" | "amount" |
      | ingredient | Omelette | Chives    | 5 g      |
    Then it is done
    And there is one product "Chives", stocked in Gram
    When I remember that as the chives
    And I set the "group" of these products to Herbs:
      | record |
      | Basil  |
      | Chives |
    Then it is refused with NO_MATCH, saying "create_missing"
    When I set the "group" of these products to Herbs, creating what is missing:
      | record |
      | Basil  |
      | Chives |
    Then it is done
    And its new things are Herbs
    And there are 2 products in the group #4
    When I undo that
    And I undo the chives
    Then the household is as it was

  Scenario: A share of the stock is opened or moved, and a size is learnt
    When I move 50 % of Flour to the Cellar
    Then Grocy has 750 Flour in the Cellar
    When I open 50 % of Eggs
    Then there is one stock entry of Eggs, marked open, with an amount of 2
    When I move 2 cups of Flour from the Cellar to the Attic, each 125 g, due +9d, creating what is missing
    Then it is done
    And Grocy has 250 Flour in the Attic
    When I move all the Flour from the Attic to the Loft, due +8d, creating what is missing
    Then it is done
    And the answer shows:
      | amount | due       | due was   |
      | 250    | {today+8} | {today+9} |

  Scenario: Edits are held against those before them
    When I change these products:
      | record | "name" | "parent" | "calories" | "colour" |
      | Rice   | Grain  |          |            |          |
      | Pasta  | grain  |          |            |          |
      | Grain  |        |          | 5          |          |
      | Pesto  |        | Basil    |            |          |
      | Basil  |        | Tomato   |            |          |
      | Sugar  |        |          |            | white    |
    Then its problems are:
      | item | message         |
      | 2    |                 |
      | 3    | …Item 1 already |
      | 5    | …one level      |
      | 6    | …has no field   |
    And it is refused with CONFLICT, saying "exists already"
    And it sent 0 writes

  Scenario: Two entries of one product are edited
    Given I note the stock
    When I change these stock entries:
      | record | "due" | "location" |
      | #10    | +20d  | Cellar     |
      | #11    | +20d  | Cellar     |
    Then it is done
    And there is one stock entry of Milk, with an amount of 7, kept in the Cellar
    When I undo that
    Then the stock is as it was

  @live
  Scenario: A record can go once the line before has deleted what used it
    Given I have created a location "Shed"
    And I have created a product "Twine", kept in the Shed, stocked in Piece
    And I note the household
    When I remove these:
      | entity   | record           |
      | product  | Twine            |
      | location | Shed             |
      | recipe   | Omelette         |
      | task     | Call the plumber |
    Then it is done
    And the answer lists Twine, Shed, Omelette and Call the plumber
    And there is no location "Shed"
    When I undo that
    Then the household is as it was

  Scenario: Deleting takes neither a loose name nor one record twice
    When I remove these tasks:
      | record              |
      | Renew the insurance |
      | plumber             |
      | renew the insurance |
    Then its problems are:
      | item | code     |
      | 2    | NO_MATCH |
      | 3    | CONFLICT |
    And it sent 0 writes

  Scenario: A deletion that loses history leaves the whole call without an undo
    When I remove these products:
      | record | delete dependents |
      | Rice   |                   |
      | Pasta  | yes               |
    Then it is done
    And it has no undo
    And the answer lists:
      | name  | reason for no undo |
      | Rice  | …Another item      |
      | Pasta | …Its history       |

  Scenario: Four chores are done by three people
    Given Grocy's database was changed by INSERT INTO users (id, username, first_name, last_name, password) VALUES (7, 'am', 'Anna', 'Müller', '-')
    And I have created a chore "Bad putzen"
    When I do these yesterday 18:00:
      | name               | by   |
      | Bad                | Anna |
      | Mop the floor      | Ben  |
      | Run the dishwasher | Alex |
      | Clean the oven     | Ben  |
    Then it is done
    And the answer lists:
      | name               | kind of duty | done by     |
      | Bad putzen         | chore        | Anna Müller |
      | Mop the floor      | chore        | Ben         |
      | Run the dishwasher | chore        | Alex        |
      | Clean the oven     | chore        | Ben         |
    And there are 4 logged chores made {today-1} 18:00:00
    And Grocy has 9 Dishwasher tabs
    When I remember that as the call
    And I remember the second item as the mopping
    And I undo the mopping
    Then there is one logged chore marked undone
    When I undo the call
    Then there are 4 logged chores marked undone
    And Grocy has 10 Dishwasher tabs

  Scenario: A name tells a chore from a task and a battery, and a chore can be done twice
    When I do these:
      | name             | by   | when      |
      | Call the plumber | Ben  |           |
      | Smoke alarm      |      |           |
      | Mop the floor    | Alex | yesterday |
      | Mop the floor    | Ben  |           |
    Then it is done
    And it warns "only for chores"
    And there is one task marked done
    And there are 2 charges
    And Grocy has the chore #1 next due {today+7} 09:00:00, on Alex's turn
    When I undo that
    Then it is done
    And there is no task marked done
    And there are 2 logged chores marked undone

  Scenario: Fields and entities go by the names that other tools use
    When I change these:
      | entity        | record         | "due" | "name"   | "shopping_list" |
      | chore         | Mop the floor  | +3d   |          |                 |
      | shopping_list | Hardware store |       | DIY shop |                 |
      | shopping_list | Butter         |       |          | DIY shop        |
    Then it is done
    And Grocy has the chore #1 next due {today+3} 00:00:00
    And there are 2 list items on the DIY shop list
    When I look for tasks whose "assigned_to" is Ben, showing the "due"
    Then the answer lists Call the plumber
    When I clear the "assigned_to" of the task "Call the plumber"
    Then there is no task assigned to Ben
    When I set the "assigned_to" of the chore "Mop the floor" to Ben
    Then it is refused with INVALID_ARGUMENT, saying "take turns"

  @live
  Scenario: A user field and a custom entity keep names that are also aliases
    Given I have given products a field "location" of type text-single-line
    And I have created a custom entity "store"
    When I set the "location" of the product "Rice" to top shelf
    Then Grocy keeps top shelf as the "location" of the product #23
    When I create these:
      | entity | "name" |
      | store  | Aldi   |
    Then it is refused with INVALID_ARGUMENT, saying "store has no field"

  @live
  Scenario Outline: Every batch tool takes one line at the top level
    When the agent calls <tool> with <arguments>
    Then it is done
    When I undo that
    Then it is done

    Examples:
      | tool            | arguments                                                                         |
      | stock_add       | {"product": "Eggs", "amount": 2, "unit": "piece", "unit_price": 0, "note": ""}    |
      | stock_consume   | {"product": "Eggs", "amount": 0, "all": true, "location": "None", "items": []}    |
      | stock_count     | {"product": "Eggs", "amount": 0, "location": "Fridge", "shelf_life_days": 0}      |
      | product_create  | {"name": "Quinoa", "stock_unit": "g", "location": "Pantry"}                       |
      | shopping_add    | {"text": "Birthday candles"}                                                      |
      | meal_plan_add   | {"day": "tomorrow", "recipe": "Omelette", "servings": 0, "amount": 0, "unit": ""} |

  @live
  Scenario: A new record's name beside items is not lost
    When the agent calls record_create with {"entity": "tasks", "fields": {"name": "Mow"}, "items": [{"fields": {"name": "Rake"}}]}
    Then it is refused with INVALID_ARGUMENT, saying "beside items"
    And it sent 0 writes
