Feature: Limits, and large households

  Scenario: A batch may hold 100 lines
    When a batch of 100 lines asks to buy 1 Milk, as a preview
    Then its status is preview
    When a batch of 101 lines asks to buy 1 Milk, as a preview
    Then it is refused with INVALID_ARGUMENT, saying "limit of 100"
    And Grocy was sent nothing

  Scenario: Under a memory cap the server refuses what is too much, and goes on answering
    Given the server may use 256 MB of memory
    When I search the stock for {100001 letters}
    Then it is refused with INVALID_ARGUMENT, saying "1000 characters"
    When I upload {8388609 bytes} as "a.bin" to the user files
    Then it is refused with INVALID_ARGUMENT, saying "8 MiB"
    When the agent sends a call with 17 MiB of text
    Then it is refused with INVALID_ARGUMENT, saying "16 MiB"
    When the agent sends a call with 100000 levels of nesting
    Then it is refused with INVALID_ARGUMENT, saying "nested deeper"
    When the agent sends a call with 5000000 numbers
    Then it is refused with INVALID_ARGUMENT, saying "20000 values"
    When the host sends a line that is not JSON
    And I search the stock for Eggs
    Then the answer lists Eggs

  @live
  Scenario: The largest file, and a line larger than the memory cap, both fit under it
    Given the server may use 256 MB of memory
    When the agent sends a call with 300 MiB of text
    Then it is refused with INVALID_ARGUMENT, saying "16 MiB"
    When I upload {8388608 bytes} as "a.bin" to the user files
    Then it is done
    When I fetch "a.bin" from the user files
    Then the file comes as a resource of type application/octet-stream, byte for byte {8388608 bytes}

  @live
  Scenario: Forty large files for a host that is slow to read fit under the memory cap
    Given I have uploaded {8388608 bytes} as "a.bin" to the user files
    And the server may use 256 MB of memory
    And the host reads nothing for 20 seconds
    Then 40 requests at once to fetch "a.bin" from the user files each get a file of 8388608 bytes

  Scenario: Only so many calls may wait
    Given a request to buy 1 Pesto is waiting for Grocy's reply to "POST /stock"
    Then of 256 more requests to undo "none", the last is refused with BUSY while the others wait

  @live
  Scenario: Every tool works with 3,000 products and 100,000 journal rows
    Given the household has grown to 3000 products and 100000 journal rows
    Then Grocy's own answer to /stock is over 2 MiB
    And Grocy's own answer to /objects/products is over 2 MiB
    And each of these works:
      | request                                               |
      | ask for the overview                                  |
      | ask about the household                               |
      | look at the stock that is low                         |
      | look up "2100000002995"                               |
      | look at the history, totalled by month                |
      | ask when things run out                               |
      | ask which recipes I can cook                          |
      | read the recipe Recipe 3000                           |
      | search the products for Product 2999                  |
      | ask which fields products have                        |
      | export the calendar                                   |
      | buy 2 pack of Product 2995                            |
      | use 3 Product 2995                                    |
      | undo "stock:1"                                        |
      | open Product 2995                                     |
      | move 1 Product 2994 to the Cellar                     |
      | count 9 Product 2993                                  |
      | set up Teff in g for the Pantry                       |
      | list Product 2990                                     |
      | fill the list with what is low                        |
      | tick off Product 2990                                 |
      | look at the list                                      |
      | clear done items from the list                        |
      | write down the recipe Porridge, using 80 Teff         |
      | cook Recipe 2980                                      |
      | plan Porridge for tomorrow                            |
      | do the chore "Run the dishwasher"                     |
      | copy the product "Product 2970"                       |
      | set the minimum of the product "Product 2969" to 2    |
      | delete the product "Product 2961" with its dependents |
      | merge the product "Product 2952" into "Product 2951" whatever is lost  |
      | upload {png} as "a.png" for the product "Teff"        |
      | fetch the file of the product "Teff"                  |
      | delete "a.png" from the product pictures              |
    And that was every listed tool
    And Grocy has 14 Product 2995
    And Grocy has 10 Product 2951

  @live
  Scenario: Paging through a large household yields each row once
    Given the household has grown to 3000 products and 100000 journal rows
    When I look at the stock, 500 at a time
    Then the pages hold each of Grocy's 2994 rows once, by id
    When I look at all products, 500 at a time
    Then the pages hold each of Grocy's 3000 rows once, by id
    When I ask which recipes there are
    Then the pages hold each of Grocy's 302 rows once, by id
    When I look at the history of Product 77, 10 at a time
    Then the pages hold each of Grocy's 34 rows once, by undo
    When I look at the history
    Then the pages hold each of Grocy's 100026 rows once, by undo

  @live
  Scenario: Pasted pictures in a few descriptions break nothing
    Given Grocy's database was changed by: UPDATE products SET description = '<p>See:</p><p><img src="data:image/png;base64,' || hex(zeroblob(500000)) || '"></p>' WHERE id IN (1, 2, 3, 11, 30)
    When I use 1 milk
    Then it is done
    When I look at all products
    Then the pages hold each of Grocy's 30 rows once, by id
    When I look at the stock
    Then the pages hold each of Grocy's 24 rows once, by id
    When I look up Eggs
    Then its description is "See:"

  @live
  Scenario: A photo that is larger than a page breaks nothing
    Given Grocy's database was changed by: UPDATE products SET description = '<p>See:</p><p><img src="data:image/png;base64,' || hex(zeroblob(1200000)) || '"></p>' WHERE name = 'Eggs'
    And Grocy's database was changed by: UPDATE recipes SET description = '<p>See:</p><p><img src="data:image/png;base64,' || hex(zeroblob(1200000)) || '"></p>' WHERE name = 'Omelette'
    Then each of these works:
      | request                      |
      | plan Omelette for today      |
      | ask for the overview         |
      | ask which recipes I can cook |
      | look at the stock            |
      | read the recipe Omelette     |
      | look up Eggs                 |
      | cook Omelette                |

  @live
  Scenario: A record over the limit is named, and stops no call about another
    Given Grocy's database was changed by: UPDATE products SET description = hex(zeroblob(9000000)) WHERE name = 'Pesto'
    When I look at the stock
    Then it warns "Pesto"
    And each of these works:
      | request              |
      | ask for the overview |
      | use 1 milk           |
      | cook Omelette        |
    When I use 1 Pesto
    Then it is refused with RESPONSE_TOO_LARGE, saying "Pesto"

  @live
  Scenario Outline: The overview reads only the planned recipes, and a list of all still works
    Given I have planned Omelette for today
    And Grocy's database was changed by: WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < <recipes>) INSERT INTO recipes (name, description) SELECT 'Pie ' || i, hex(zeroblob(150000)) FROM n
    When I ask for the overview
    Then Grocy has sent at most 300 KB
    When I ask which recipes there are
    Then Grocy has sent at most <kilobytes> KB

    Examples:
      | recipes | kilobytes |
      | 63      | 45000     |
      | 630     | 400000    |

  @live
  Scenario: The names of 300 products are one answer
    Given the household has grown to 300 products and 1000 journal rows
    When I ask about the household
    Then the answer is under 16000 bytes
    And the answer has {"has_more": null, "recipes": "…Omelette"}

  @live
  Scenario: At 3,000 products the names come in pages, and a miss still offers the right one
    Given the household has grown to 3000 products and 1000 journal rows
    And I have used 1 Eggs
    When I ask about the household
    Then the answer is under 16000 bytes
    And the answer has {"has_more": true}
    When I use 1 huevos
    Then the answer has {"code": "NO_MATCH", "names": {"product": "…Eggs, "}}
    When I use 1 Prodcut 2995
    Then the answer has {"candidates": [{"name": "Product 2995"}, {}, {}, {}, {}, {}, {}, {}]}
