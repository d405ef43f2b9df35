@previewed
Feature: Booking as Grocy's own pages do
  What a household has set in Grocy holds for the agent too, and the answer says what a setting filled in.

  Scenario: A barcode gives its note and keeps its last price, until that is undone
    Given someone else has set the note of the barcode #1 to sugar free
    And I note the household
    When I buy 2 barcode of "2000000000060" at 4.20 each
    Then there is one stock entry of Lemonade, with the note sugar free, priced at 0.7
    And Grocy holds the barcode #1 with a last price of 4.2
    When I undo that
    Then the household is as it was

  Scenario: Prices are shown in the price unit
    When I buy 250 g of Flour for 2.49 in all, confirmed
    Then the answer lists:
      | unit price | price | price unit |
      | 0.00996    | 9.96  | Kilogram   |
    When I look at the history of Flour, from today
    Then the answer lists:
      | price | price unit |
      | 9.96  | Kilogram   |

  Scenario: A new product takes its group from the presets, but no place, unit or date
    Given my settings give new products the location 5
    And my settings give new products the product group 2
    And my settings give new products the unit 3
    And my settings give new products the default due days 30
    When I buy 2 Marzipan, creating what is missing
    Then it is refused with DETAILS_NEEDED, saying "no place or shelf life"
    When I buy 2 Marzipan for the Pantry, keeping 90 days, creating what is missing
    Then there is one product "Marzipan", kept in Pantry, stocked in Piece, in the group #2, with a shelf life of 90
    And its new things are:
      | name     | filled in          |
      | Marzipan | just group: preset |

  @live
  Scenario: What this Grocy has switched off is neither asked for nor shown
    Given this Grocy has stock location tracking switched off
    And this Grocy has stock best before date tracking switched off
    And this Grocy has chores switched off
    When I set up these products:
      | name     | stock unit |
      | Marzipan | Pack       |
    Then it is done
    When I buy 1 Marzipan
    Then it has no warnings
    When I ask for the overview
    Then it has no chores
    And the answer does not mention "expired"
    And its tasks are Call the plumber

  Scenario: "Never" on its last purchase is no shelf life for a product that expires
    Given I have set the "shelf_life_days" of the product "Rice" to 0
    And I have bought 1 Rice, due never
    When I buy 1 Rice
    Then it is done
    Given someone else has set the due type of the product #23 to 2
    When I buy 1 Rice
    Then it is refused with DETAILS_NEEDED
    When I set the best before of the stock entry "newest Rice" to +5d
    Then there is one stock entry of Rice, best before {today+5}

  Scenario: Goods that are due before what is in stock are pointed out, unless that is switched off
    When I buy 1 Milk, due tomorrow
    Then it warns "due before what was in stock"
    Given my setting show_warning_on_purchase_when_due_date_is_earlier_than_next is no
    When I buy 1 Milk, due today
    Then it has no warnings

  Scenario: A Saturday chore that is done on Friday counts as that Saturday's, once
    Given I have created a chore "Hoover", every saturday, starting 2026-01-03
    And I have done the chore "Hoover" on 2026-01-03 10:00
    When I do the chore "Hoover" on 2026-01-09 18:00
    Then the answer shows:
      | counts for | next date   |
      | 2026-01-10 | …2026-01-17 |
    When I do the chore "Hoover" on 2026-01-09 19:00
    Then Grocy has the chore #4 next due …2026-01-17

  Scenario Outline: Every other Tuesday keeps its weeks
    Given I have created a chore "Bins", every tuesday, with an interval of 2, starting 2026-01-06
    And I have done the chore "Bins" on 2026-01-06 08:00
    When I do the chore "Bins" on <day> 08:00
    Then Grocy has the chore #4 next due …2026-02-03
    When I do the chore "Bins" on 2026-02-03 08:00
    Then Grocy has the chore #4 next due …2026-02-17
    When I undo that
    Then Grocy has the chore #4 next due …2026-02-03

    Examples:
      | day        |
      | 2026-01-19 |
      | 2026-01-26 |

  Scenario: With nobody named, a chore was done by whose turn it was, so the rotation moves on
    When I do the chore "Mop the floor" yesterday
    Then its assigned to is Ben
    When I do the chore "Mop the floor"
    Then the answer shows:
      | done by | assigned to | filled in                  |
      | Ben     | Alex        | just by: whose turn it was |
    And there is one logged chore done by Ben

  Scenario: A turn that is reported twice stays with one person
    Given Grocy's database was changed by: UPDATE chores SET period_type = 'weekly', period_interval = 1, period_config = 'monday,tuesday,wednesday,thursday,friday,saturday,sunday' WHERE name = 'Mop the floor'
    And Ben did the chore "Mop the floor" on {today} 00:00
    When I do the chore "Mop the floor"
    Then the answer shows:
      | done by | assigned to | filled in                         |
      | Ben     | Alex        | just by: who did this turn before |

  Scenario: What was bought and ticked off is listed again when it runs low
    Given my setting shopping_list_auto_add_below_min_stock_amount is yes
    And I have bought 2 Butter, ticking it off
    Then Butter is ticked off
    When I use 1 Butter
    Then it warns "on Groceries again"
    And there is one list item of Butter, not marked done
    When I use 2 kg of Potatoes
    Then it warns "Grocy puts it on Groceries"
    And there is one list item of Potatoes

  Scenario: A list for low stock that is gone is named before anything is booked
    Given my setting shopping_list_auto_add_below_min_stock_amount is yes
    And my setting shopping_list_auto_add_below_min_stock_amount_list_id is 99
    When I use 1 Eggs
    Then it is refused with CONFLICT, saying "list that no longer exists"
    And Grocy was sent nothing but GET
    And doctor's low_stock_list check fails, advising "choose another list"

  Scenario: A cooking is linked to its recipe, and a product shows its value, prices and spoil rate
    # 4 Eggs at 0.25 and 10 at 0.32 are 3.00 a pack of ten. One of the four that went was spoiled.
    Given I have bought 1 pack of Eggs at 3.20 each
    And I have cooked Omelette
    And I have used these:
      | product | amount | spoiled |
      | Eggs    | 1      | yes     |
    Then there is one booking of Eggs, for the recipe Omelette
    When I look at the history, only what was used
    Then the answer lists:
      | name | used for |
      | Eggs | Omelette |
    When I look up Eggs
    Then the answer shows:
      | value | last price | average price | price unit | spoiled percent |
      | 3.2   | 3.2        | 3             | Pack       | 25              |

  Scenario: A twice-daily chore that logs only the date says that it stays due
    Given I have created a chore "Feed the cat", repeating hourly, with an interval of 12, marked date only
    When I do the chore "Feed the cat"
    Then it warns "stays due"
