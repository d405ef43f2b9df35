Feature: Cost follows the question, not the years
  A call reads only the rows that it names, and must answer as if it had read them all.

  @live
  Scenario: Everyday calls stay cheap in a large and lived-in household
    Then with 3000 products and five years behind them, everyday calls keep their ceilings

  Scenario Outline: A name that differs only in spacing, accents or form is still a second match
    Given Grocy's database was changed by: UPDATE products SET name = '<twin>' WHERE name = 'Rice'
    When I use 1 "BUTTER"
    Then it is refused with AMBIGUOUS_NAME

    Examples:
      | twin    |
      | butter  |
      | But ter |
      | Bütter  |
      | Ｂｕｔｔｅｒ |

  Scenario: Names that Grocy's filters would cut or misread find their own product
    Given Grocy's database was changed by: UPDATE products SET name = CASE id WHEN 1 THEN 'Eggs [L] ~10`' WHEN 2 THEN 'Eggs' WHEN 3 THEN '🍵' WHEN 5 THEN '.*' WHEN 6 THEN 'Молоко 2%' WHEN 8 THEN 'null' WHEN 9 THEN 'Weißkohl ½' ELSE name END
    Then each of these works:
      | request                 |
      | use 1 "eggs [l] ~10`"   |
      | use 100 "🍵"             |
      | use 100 ".*"            |
      | use 1 kg of "Молоко 2%" |
      | use 1 kg of "молоко 2%" |
      | use 1 g of "NULL"       |
      | use 1 "weisskohl ½"     |
    And there is one stock entry of #1, with an amount of 3
    And there is one stock entry of #2, with an amount of 2
    And there is one stock entry of #3, with an amount of 1400
    And there is one stock entry of #5, with an amount of 900
    And there is one stock entry of #6, with an amount of 1
    And there is one stock entry of #8, with an amount of 1
    And there is one stock entry of #9, with an amount of 5

  Scenario: A proxy that will not pass a pattern on only makes the call read more
    Given the proxy answers every "name%C2%A7" with a login page
    When I use 1 milk
    Then it is done

  Scenario: A done task of the very name still comes before an open one that is like it
    Given I have created a task "Call"
    And I have finished the task "Call"
    When I do "call"
    Then it is refused with CONFLICT, saying "done already"
    When I do "plumber"
    Then it is done

  Scenario: A ticked item of the very name still comes before an open one that is like it
    Given I have listed Milk
    And I have ticked off Milk
    And I have listed Oat milk
    When I take milk off the list
    Then the answer lists Milk
    And its number left is 2

  Scenario Outline: A text item is priced as the product with the same words, however that is spelt
    Given Grocy's database was changed by: UPDATE products SET name = '<product>' WHERE name = 'Basil'; UPDATE shopping_list SET note = '<text>' WHERE id = 2
    When I look at the Hardware store list
    Then its estimated total is 4

    Examples:
      | product           | text               |
      | Bœuf haché        | boeuf hache        |
      | Müsli Riegel      | Riegel, Muesli     |
      | Žitná kaše        | kase (zitna)       |
      | Gluten-free bread | bread, gluten free |

  Scenario: A text item that is another product's name is not ticked off, even in an irregular form
    Given Grocy's database was changed by: UPDATE products SET name = CASE name WHEN 'Basil' THEN 'Mice' WHEN 'Pesto' THEN 'Large mouse' ELSE name END; UPDATE shopping_list SET note = 'mouse' WHERE id = 2
    When I buy 1 Large mouse, ticking it off
    Then there is no list item, marked done

  Scenario: A day's history has the receipt that was booked weeks later
    Given I have bought 3 Rice, bought -20d
    When I look at the history, from -20d, until -20d
    Then the answer lists 3 Rice

  Scenario: An old day's totals follow an edit that was made since
    Given Grocy's database was changed by: UPDATE stock_log SET row_created_timestamp = purchased_date || ' 12:00:00'
    And I have set the price of the stock entry "oldest Sugar" to "2 per kg"
    When I look at the history of Sugar, from -40d, until -40d, totalled by product
    Then the answer lists:
      | name  | spent |
      | Sugar | 4     |

  @live
  Scenario Outline: The overview of a busy household reads little of its journal, and still sees what runs out
    Given the household has <products> products and five years behind it
    And Grocy's database was changed by: UPDATE stock_log SET purchased_date = '2020-01-01' WHERE product_id = 28
    And we have used 1 Lemonade every day for 21 days
    When I ask for the overview of just stock
    Then its products running out include:
      | name     | amount | runs out  |
      | Lemonade | 4      | {today+4} |
    And it warns "quick estimate"
    And Grocy has sent at most <kilobytes> KB

    Examples:
      | products | kilobytes |
      | 300      | 1300      |
      | 3000     | 5400      |
