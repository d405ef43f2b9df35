@previewed
Feature: The same change, asked for both ways
  An everyday tool and a record tool follow one set of rules.

  Scenario Outline: 400 g of potatoes in a recipe do not become 450 kg
    Given I have revised the recipe Omelette, using 400 g of Potatoes
    When I <change>
    Then it is refused with UNIT_NEEDED, saying "another unit than its stock"
    And there is one ingredient of Potatoes, with an amount of 0.4
    When I <change with its unit>
    Then it is done
    And there is one ingredient of Potatoes, with an amount of 0.45, written in Gram

    Examples:
      | change                                         | change with its unit                                |
      | revise the recipe Omelette, using 450 Potatoes | revise the recipe Omelette, using 450 g of Potatoes |
      | set the amount of the ingredient "#10" to 450  | set the amount of the ingredient "#10" to 450 g     |

  Scenario Outline: Two packs of eggs on the list are changed to 3
    Given I have listed 2 packs of Eggs
    When I <change>
    Then it is done
    And there is one list item of Eggs, with an amount of 30, written in Pack
    And it has no warnings

    Examples:
      | change                                      |
      | change Eggs on the list to 3                |
      | set the amount of the list item "Eggs" to 3 |

  Scenario Outline: A recipe for four is planned
    When I <change>
    Then it is done
    And there is one planned meal for the recipe Pancakes, to serve 4
    And it has no warnings

    Examples:
      | change                                                              |
      | plan Pancakes for tomorrow                                          |
      | create a planned meal planned for tomorrow, for the recipe Pancakes |

  Scenario Outline: A product with an inactive unit, and without a required field, is made and pointed out
    Given I have set the active of the unit "Bunch" to no
    And I have given products a field "brand" of type text-single-line, marked required
    When I <change>
    Then it is done
    And it warns "Bunch (#9) is inactive"
    And it warns "brand is required"
    And there is one product "Mint", stocked in Bunch

    Examples:
      | change                                                        |
      | set up Mint in Bunch for the Fridge                           |
      | create a product "Mint", kept in the Fridge, stocked in Bunch |

  Scenario: What one way refuses, so does the other
    Then each of these is refused:
      | request                                                                 | code             | saying              |
      | set up milk in Bottle for the Fridge                                    | CONFLICT         | exists already      |
      | create a product "milk", kept in the Fridge, stocked in Bottle          | CONFLICT         | exists already      |
      | set up Cola in Bottle for the Pantry, with the barcode 2000000000060    | CONFLICT         | belongs to Lemonade |
      | create a barcode of Milk, with the code "2000000000060"                 | CONFLICT         | belongs to Lemonade |
      | write down the recipe pizza                                             | CONFLICT         | exists already      |
      | create a recipe "pizza"                                                 | CONFLICT         | exists already      |
      | revise the recipe Pizza dough, including Pizza                          | INVALID_ARGUMENT | include itself      |
      | create an included recipe for the recipe Pizza dough, bringing in Pizza | INVALID_ARGUMENT | include itself      |
      | change Butter on the list to 0                                          | INVALID_ARGUMENT | more than 0         |
      | set the amount of the list item "Butter" to 0                           | INVALID_ARGUMENT | more than 0         |
      | revise the recipe Omelette, using 0 Eggs                                | INVALID_ARGUMENT | amount              |
      | set the amount of the ingredient "#1" to 0                              | INVALID_ARGUMENT | more than 0         |
      | change Butter on the list to 2, counted in Bunch                        | NO_CONVERSION    | Bunch               |
      | create a list item of Eggs, with an amount of 2 Bunch                   | NO_CONVERSION    | Bunch               |

  Scenario Outline: What only an everyday tool refuses, a record tool points out
    When I <everyday request>
    Then it is refused with INVALID_ARGUMENT
    When I <record request>
    Then it warns "<warning>"

    Examples:
      | everyday request                         | record request                                                         | warning                    |
      | plan the note Out for today, serving 2   | create a planned meal planned for today, with the note Out, to serve 2 | no use for recipe_servings |

  Scenario Outline: An ingredient can still be changed when its product is retired
    Given I have set the active of the product "Eggs" to no
    When I <change>
    Then it is done
    And there is one ingredient with the id 1, with an amount of 2
    When I <addition>
    Then it is refused with CONFLICT, saying "inactive"

    Examples:
      | change                                     | addition                                                                |
      | revise the recipe Omelette, using 2 Eggs   | revise the recipe Pizza, using 2 Eggs                                   |
      | set the amount of the ingredient "#1" to 2 | create an ingredient for the recipe Pizza, of Eggs, with an amount of 2 |
