Feature: The manual's examples
  The calls are taken from the documents when the test runs. Those of one page are made in their order, on one household.

  Scenario: The tools' descriptions
    Given Grocy's database was changed by INSERT INTO users (id, username, first_name, password) VALUES (7, 'anna', 'Anna', '-')
    And I have created a chore "Take out the trash"
    And I have created a task "Paint"
    And I have declared that for Milk 1 Bottle is 1 Litre
    And I have bought these, keeping 300 days, creating what is missing:
      | product | amount | unit | location | new |
      | Peas    | 1      | pack | Pantry   | yes |
      | Cumin   | 1      | pack | Pantry   | yes |
      | Salt    | 1      | pack | Pantry   | yes |
      | Beans   | 800    | g    | Pantry   | yes |
    And I have listed 1 Milk
    And I have ticked off Butter
    And we have had Fresh pesto every day for 14 days
    Then each call in the tools' descriptions works

  Scenario: The skill
    Given Grocy is new and empty
    And I have created an appliance "Oven"
    And "oven.pdf" is a PDF
    Then each call in src/setup/SKILL.md works

  Scenario: The changelog
    Then each call in CHANGELOG.md works

  Scenario: A first day
    Then each call in docs/first-day.md works

  Scenario: Set-up
    Given "oven.pdf" is a PDF
    Then each call in docs/setup.md works

  Scenario: Stock
    Then each call in docs/stock.md works

  Scenario: Shopping
    Given I have listed 1 Milk
    And I have ticked off Milk
    Then each call in docs/shopping.md works

  Scenario: Recipes and meals
    Then each call in docs/recipes.md works

  Scenario: A week with little logging
    Given we have had Pizza every day for 14 days
    And I have bought 1 Mozzarella, bought -20d
    And I have bought 1 Mozzarella, bought -13d
    And I have bought 1 Mozzarella, bought -6d
    Then each call in docs/week.md works

  Scenario: Chores
    Then each call in docs/chores.md works

  Scenario: Questions
    Then each call in docs/questions.md works

  Scenario: Records and files
    Then each call in docs/records.md works

  Scenario: Undo
    Given I have bought 1 Milk, bought {last tuesday}
    And I have bought these:
      | product | amount |
      | Butter  | 1      |
      | Eggs    | 6      |
    And I have used 1 Yoghurt
    Then each call in docs/undo.md works

  Scenario: Names, amounts and dates
    Then each call in docs/input.md works
