Feature: Questions about the household
  Each is one call with a short answer. The comments show how its figures were worked out.

  Scenario: What is my stock worth?
    # Priced in the seed: Eggs 1, Sugar 2.40, Flour 1.50, Potatoes 6, Basil 2. Its one Butter has no price.
    Given I have bought 2 Butter at 2.50 each
    When I ask what the stock is worth
    Then the answer shows:
      | total | currency | estimated | total with estimated |
      | 17.9  | USD      | 2.5       | 20.4                 |
    And the answer lists:
      | name       | value | estimated |
      | Dairy      | 6     | 2.5       |
      | Vegetables | 6     | none      |
      | Baking     | 3.9   | none      |
      | (none)     | 2     | none      |
    And the answer is under 2000 bytes
    And that total is the value on Grocy's stock overview
    When I ask what the stock is worth, totalled by location, as a chart
    Then the answer lists:
      | name   | value |
      | Fridge | 8     |
      | Pantry | 9.9   |
    And a chart comes with it, titled "Stock value by location"

  Scenario: What did we spend at each store last month?
    Given Grocy is new and empty
    And I have booked this receipt from the Aldi, bought {two months ago}-20, keeping 9 days, creating what is missing:
      | product | amount | total price |
      | Melon   | 2      | 8           |
    And I have booked this receipt from the Aldi, bought {last month}-01, keeping 9 days, creating what is missing:
      | product | amount | total price |
      | Melon   | 3      | 10          |
      | Leek    | 1      |             |
    And I have booked this receipt from the Bakery, bought {last month}-28, keeping 9 days, creating what is missing:
      | product | amount | unit price |
      | Bagel   | 4      | 0.50       |
    And I have bought 1 Melon at 99 each, confirmed
    When I ask what we spent, totalled by store, from last month, as a chart
    Then the answer shows:
      | total | total before | change percent | unpriced purchases |
      | 12    | 8            | 50             | 1                  |
    And the answer lists:
      | name   | spent | spent before |
      | Aldi   | 10    | 8            |
      | Bakery | 2     | none         |
    And the answer is under 2000 bytes
    And a chart comes with it, titled "Spending by store, in USD"

  @live
  Scenario: Undone and corrected purchases count as Grocy's own reports count them
    Given I have bought 2 Pesto at 50 each
    And I have undone that
    And I have bought 3 Rice at 20 each
    And I have set the price of the stock entry "newest Rice" to 2
    And I have bought 10 Mozzarella at 1.50 each
    And the agent calls record_update with {"entity": "stock_entries", "record": "newest Mozzarella", "fields": {"amount": "4"}, "confirmed": true}
    And I have bought 2 Yeast at 30 each
    And I remember that as the yeast
    And I have moved 5 Yeast to the Cellar
    And I have undone the yeast
    And I have used 1 Rice
    # 3 × 2 and 4 × 1.50
    When I ask what we spent, from today
    Then its total is 12
    And that total is in Grocy's spendings report
    # The seed's 12.90, 2 × 2 and 4 × 1.50
    When I ask what the stock is worth
    Then its total is 22.9
    And that total is the value on Grocy's stock overview
    # The count finds 2 Eggs, at their last price of 0.25, which Grocy takes as bought.
    When I count 6 Eggs
    And I ask what we spent, from today
    Then the answer shows:
      | total | found by counts |
      | 12    | 0.5             |
    And that total and what counts found is in Grocy's spendings report

  Scenario: What do we waste most?
    # 2 of 4 Eggs at 0.25, 1.5 of 3 kg of Potatoes at 2, of 12.90 bought in all
    Given I have used these:
      | product  | amount | spoiled |
      | Eggs     | 2      | yes     |
      | Eggs     | 1      |         |
      | Potatoes | 1.5 kg | yes     |
    And I have used these:
      | product | amount | spoiled |
      | Basil   | 1      | yes     |
    And I have undone that
    When I ask what we waste, as a chart
    Then the answer shows:
      | total | percent of bought |
      | 3.5   | 27                |
    And the answer lists:
      | name     | cost | amount | unit     | percent of bought |
      | Potatoes | 3    | 1.5    | Kilogram | 50                |
      | Eggs     | 0.5  | 2      | Piece    | 50                |
    And the answer is under 2000 bytes
    And a chart comes with it, titled "Thrown away by product, in USD"

  Scenario: What will spoil first?
    # By day 12, four of the nine good pots are eaten.
    Given we have used 1 Yoghurt every 3 days for 30 days
    When I ask what will spoil first
    Then its things that will spoil are 5 Pot of Yoghurt due {today+12}
    And its things due soon with no rate of use include:
      | name  | due       | cost |
      | Basil | {today+1} | 2    |
    And the answer is under 2000 bytes

  Scenario: Where is butter cheapest, and has it gone up?
    Given I have bought 1 Butter at 2.00 each, bought -90d, only at the Market
    And I have bought 2 Butter at 2.20 each, bought -30d, only at the Corner shop
    And I have bought 1 Butter at 2.50 each, bought -2d, only at the Market
    When I ask where butter is cheapest, as a chart
    Then the answer shows:
      | cheapest    | price | price unit | was | change percent |
      | Corner shop | 2.5   | Pack       | 2   | 25             |
    And the answer lists:
      | name        | price | date       | was  |
      | Corner shop | 2.2   | {today-30} | none |
      | Market      | 2.5   | {today-2}  | 2    |
    And the answer is under 2000 bytes
    And a chart comes with it, titled "Price, Butter"
    When I ask what has gone up
    Then the answer lists:
      | name   | change percent |
      | Butter | 25             |
    When I look at the history, only at the Corner shop, only what was bought
    Then the answer lists 2 Butter

  Scenario: Buying a dearer sort is no rise in price
    Given I have bought 1 White chocolate at 1.00 each, bought -30d
    And I have bought 1 Dark chocolate at 3.00 each, bought -2d
    When I ask where Chocolate is cheapest
    Then the answer shows:
      | price | sort bought    | was  |
      | 3     | Dark chocolate | none |

  Scenario: A store is as cheap as its cheapest sort
    Given I have bought 1 White chocolate at 2.00 each, bought -9d, only at the Corner shop
    And I have bought 1 Dark chocolate at 5.00 each, bought -8d, only at the Corner shop
    And I have bought 1 White chocolate at 3.00 each, bought -2d, only at the Market
    When I ask where Chocolate is cheapest
    Then the answer lists:
      | name        | price | sort bought     |
      | Corner shop | 2     | White chocolate |
      | Market      | 3     | White chocolate |

  Scenario: When does the coffee run out?
    # 2,000 g at 200 g every other day. The tin's 350 g do not count.
    Given Grocy's database was changed by: UPDATE stock_log SET purchased_date = '2020-01-01'
    And we have used 200 Coffee beans every 2 days for 30 days
    When I ask when coffee runs out
    Then the answer lists:
      | name         | amount | per day | runs out   | earliest   | latest     |
      | Coffee beans | 2000   | 100     | {today+20} | {today+18} | {today+23} |
    And the answer is under 2000 bytes
    When I ask when Milk runs out
    Then the answer lists:
      | name | runs out | no date             |
      | Milk | none     | too few booked uses |

  Scenario: What should I buy this week?
    # Pizza lacks 2 Mozzarella. Butter lacks 2 for its minimum, and 1 is listed.
    # A Lemonade goes every day and 4 are there, so a week lacks 3.
    Given Grocy's database was changed by: UPDATE stock_log SET purchased_date = '2020-01-01'
    And we have used 1 Lemonade every day for 21 days
    And I have planned Pizza for tomorrow
    When I ask for the overview of just stock
    Then its products running out are:
      | name     | amount | runs out  |
      | Lemonade | 4      | {today+4} |
    When I fill the list with all that is needed
    Then the answer lists 2 Mozzarella, 2 Butter and 3 Lemonade
    And the answer is under 2000 bytes
    When I fill the list with what will run out
    Then nothing needed changing

  Scenario: What will the list cost, and what of it comes from one store?
    # 12 Eggs are 2 packs at 2.50; 1 Butter at 2.20; 2 kg of Potatoes at 2, from no known store
    Given I have bought 1 Butter at 2.20 each, only at the Corner shop
    And I have listed these:
      | product  | amount | unit   |
      | Eggs     | 12     | pieces |
      | Potatoes | 2      | kg     |
      | Candles  |        |        |
    When I look at the list
    Then the answer shows:
      | estimated total | not in total |
      | 11.2            | just Candles |
    And its costs by store are:
      | store       | cost |
      | Market      | 5    |
      | (none)      | 4    |
      | Corner shop | 2.2  |
    And the answer is under 2000 bytes
    When I look at the list, only at the Market
    Then the answer shows:
      | estimated total | whole list total | items with no store |
      | 5               | 11.2             | 2                   |
    And the answer lists:
      | name | last price | price unit | cost |
      | Eggs | 2.5        | Pack       | 5    |
    And the answer is under 2000 bytes

  Scenario: A product that somebody typed as text has its price
    Given Grocy's database was changed by: INSERT INTO shopping_list (note, amount, shopping_list_id) VALUES ('eggs', 1, 1)
    When I look at the list
    Then the answer lists:
      | name   | cost |
      | Butter | none |
      | eggs   | 2.5  |

  Scenario: What can I tidy up?
    Given someone else has created a product "Mozarella", kept in #2, stocked in #2, bought by #2, with a shelf life of 9
    And Grocy's database was changed by: UPDATE products SET row_created_timestamp = '2020-01-01 00:00:00' WHERE name = 'Olive oil'
    And I have set the "shelf_life_days" of the product "Rice" to 0
    When I ask what I can tidy up
    Then its total is 4
    And the answer lists:
      | finding                | name      | mended by     |
      | duplicate              | Mozarella |               |
      | placeholder_conversion | Saffron   | record_update |
      | unused                 | Olive oil | record_update |
      | no_shelf_life          | Rice      | record_update |
    And the answer is under 2000 bytes
    When I merge the product "Mozarella" into "Mozzarella" whatever is lost
    And I ask what I can tidy up
    And I follow its advice on each unused
    And I ask what I can tidy up
    Then the answer lists Saffron and Rice

  Scenario: Who did most chores?
    # It is due on the 1st, 3rd, 7th and 9th, and only the second time is late.
    Given I have created a chore "Dust", repeating daily, with an interval of 2, starting 2026-01-01
    And Ben did the chore "Dust" on 2026-01-01 12:00
    And Ben did the chore "Dust" on 2026-01-05 12:00
    And Alex did the chore "Dust" on 2026-01-07 12:00
    And Alex did the chore "Dust" on 2026-01-09 12:00
    And I have undone that
    When I ask who did the chores, from 2026-01, as a chart
    Then the answer shows:
      | total | late |
      | 3     | 1    |
    And the answer lists:
      | name | done | late |
      | Ben  | 2    | 1    |
      | Alex | 1    | 0    |
    And the answer is under 2000 bytes
    And a chart comes with it, titled "Chores done by person"
    When I ask who did the chores, from 2026-01, totalled by chore
    Then the answer lists:
      | name | done |
      | Dust | 3    |

  Scenario: What do this week's meals cost, and how many calories are they?
    # Today's pesto takes Basil at 2. Two omelettes take 6 Eggs at 0.25 and 70 calories.
    Given I have cooked Omelette
    And I have planned Omelette for tomorrow, serving 2
    When I ask what the planned meals come to
    Then the answer shows:
      | total | calories | calories per person |
      | 3.5   | 420      | 210                 |
    And the answer lists:
      | day       | meals            | cost | calories |
      | {today}   | just Fresh pesto | 2    | none     |
      | {today+1} | just Omelette    | 1.5  | 420      |
    And its recipes include:
      | name     | last cooked |
      | Omelette | {today}     |
      | Pizza    | none        |
    And the answer is under 2000 bytes

  Scenario: A question is refused rather than answered for something else
    Then each of these is refused:
      | request                                     | code             | saying         |
      | ask what the stock is worth, from yesterday | INVALID_ARGUMENT | takes no from  |
      | ask who did the chores, totalled by store   | INVALID_ARGUMENT | group_by is    |
      | ask what we spent, from soon                | INVALID_ARGUMENT | from           |
      | ask what we spent, only at the Moon         | NO_MATCH         | No store       |
      | ask when Caviar runs out                    | NO_MATCH         | No product     |

  @live
  Scenario: Five years give short answers, and the host hears how far they are
    Given the household has 300 products and five years behind it
    When I ask what we spent, from -60m, totalled by product
    Then the answer is under 2000 bytes
    When I ask what we waste
    Then the answer is under 2000 bytes
    When I ask where Product 40 is cheapest
    Then the answer is under 2000 bytes
    When I ask when things run out
    Then the answer is under 2000 bytes
    When I ask what I can tidy up
    Then the answer is under 2000 bytes
    Given the host asks for progress
    And a request to ask what we spent is waiting for Grocy's reply to "GET /objects/stock_log"
    Then the host keeps hearing that it is at "Reading the journal"
