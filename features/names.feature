@previewed
Feature: Names as people say them
  A name that can mean only one thing is taken, and the answer says so. A near miss writes nothing.

  Background:
    Given I have set up these products:
      | name              | stock unit | location | shelf life days |
      | Peanut butter     | Pot        | Pantry   | 300             |
      | Kerrygold cheddar | Pack       | Fridge   | 40              |
      | Apple juice       | Bottle     | Pantry   | 200             |

  Scenario: A product is created only with the mark that comes with the names
    When the agent calls stock_add with {"product": "huevos", "amount": 12, "create_missing": true, "names_seen": ""}
    Then it is refused with NAMES_NOT_SEEN
    And the answer has {"names": {"product": "…Eggs, Sugar"}, "names_seen": "{names seen}"}
    When I ask about the household
    Then the answer has {"names_seen": "{names seen}", "language": "en"}

  Scenario Outline: Every kind of record goes by its words
    When I <request>
    Then it took "<typed>" for <name>

    Examples:
      | request                                       | typed      | name              |
      | buy 1 cheddar                                 | cheddar    | Kerrygold cheddar |
      | look up "oil, olive"                          | oil, olive | Olive oil         |
      | move all the Sugar to the cellars             | cellars    | Cellar            |
      | read the recipe pancake                       | pancake    | Pancakes          |
      | set the due date of the task "plumber" to +1d | plumber    | Call the plumber  |
      | look at the chore history of mopping          | mopping    | Mop the floor     |

  Scenario: Candidates show their stock, so that the caller can tell which is meant
    Given I have set up Olive oil spray in Bottle for the Pantry
    And I have set up Sunflower oil in Bottle for the Pantry
    And I have bought 2 Sunflower oil
    When I use 1 oil
    Then it is refused with AMBIGUOUS_NAME, saying "ask the person only if you cannot tell"
    And its candidates are:
      | name          | in stock | unit   |
      | Olive oil     | 0        | Litre  |
      | Sunflower oil | 2        | Bottle |

  Scenario: Deleting and merging need the whole name
    Then each of these is refused:
      | request                                    | code     | saying     |
      | remove the product "cheddar"               | NO_MATCH | whole name |
      | remove the task "plumber"                  | NO_MATCH | whole name |
      | remove the unit "the Bunch"                | NO_MATCH | whole name |
      | merge the products "cheddar" into "Butter" | NO_MATCH | whole name |

  Scenario: A search finds its words in any order and number
    When I search the stock for tomatoes
    Then the answer lists Sieved tomatoes and Tomato
    When I search the stock for juices apple
    Then the answer lists Apple juice
    When I search the tasks for insurance renew
    Then the answer lists Renew the insurance

  Scenario: The UPC and EAN forms of a code are one code
    Given I have set up Cola in Bottle for the Pantry, with the barcode "042100005264"
    When I look up "04252614"
    Then its name is Cola
    When I look up "(01)00042100005264(17)271224"
    Then its name is Cola
    When I set up Tonic in Bottle for the Pantry, with the barcode "0042100005264"
    Then it is refused with CONFLICT, saying "belongs to Cola"

  Scenario: Grocycodes name chores, batteries and recipes
    When I do the chore "grcy:c:3"
    Then its name is Clean the oven
    When I charge the battery "grcy:b:1"
    Then its name is Smoke alarm
    When I read the recipe grcy:r:1
    Then its name is Omelette
    When I do the chore "grcy:b:1"
    Then it is refused with NO_MATCH, saying "names a battery"

  Scenario: A parent with no stock of its own stands for its children
    Given I have created a product "Callets", kept in the Cellar, stocked in Gram, with the parent Chocolate
    And I have declared that for Callets 1 Piece is 100 Gram
    And I have bought 150 Callets, due +1d
    When I search the stock for chocolate
    Then the answer lists:
      | name            | amount | due       | sum of children |
      | Callets         | 150    |           | none            |
      | Chocolate       | 6.5    | {today+1} | yes             |
      | Dark chocolate  | 3      |           |                 |
      | White chocolate | 2      |           |                 |
    When I look up Chocolate
    Then its amount is 6.5
    And its amounts by location are 5 Pantry and 1.5 Cellar
    And its entries are:
      | product         | amount | unit  |
      | Callets         | 150    | Gram  |
      | Dark chocolate  | 3      | Piece |
      | White chocolate | 2      | Piece |
