Feature: Chores, tasks and batteries

  Scenario Outline: A chore made through the tools really schedules, and takes turns
    Given a chores record {"name": "Dust", "assignment_config": ["Ben", "Alex"], "start_date": "2026-01-05", <schedule>}
    Then the answer has {"record": {"next_date": "2026-01-05", "next_execution_assigned_to_user_id": {"name": "Alex"}}}
    When the agent calls mark_done with {"kind": "chore", "name": "dust", "when": "2026-01-10 12:00"}
    Then it is done
    And the answer has {"next": "…<next>", "assigned_to": {"name": "Ben"}}
    And Grocy's /chores/4 has {"next_estimated_execution_time": "…<next>", "next_execution_assigned_user": {"id": 2}}

    Examples:
      | schedule                                                  | next       |
      | "period_type": "daily", "period_interval": 3              | 2026-01-13 |
      | "period_type": "Weekly", "period_config": "Thu, Monday"   | 2026-01-12 |
      | "period_type": "monthly", "period_days": 15               | 2026-02-15 |
      | "period_type": "monthly"                                  | 2026-02-05 |
      | "period_type": "yearly"                                   | 2027-01-05 |

  Scenario: A new weekly chore is first due on its weekday
    Given a chores record {"name": "Bins", "period_type": "weekly", "period_config": "tuesday"}
    Then Grocy's /chores/4 has {"next_estimated_execution_time": "{next tuesday} 00:00:00"}

  Scenario: A schedule that would not work is refused
    Then each of these calls answers as shown:
      | tool          | arguments                                                                                       | code             | saying          |
      | record_create | {"entity": "chores", "fields": {"name": "A", "period_type": "daily", "period_days": 3}}         | INVALID_ARGUMENT | period_interval |
      | record_create | {"entity": "chores", "fields": {"name": "A", "period_type": "fortnightly"}}                     | INVALID_ARGUMENT | must be one of  |
      | record_create | {"entity": "chores", "fields": {"name": "A", "assignment_type": "random"}}                      | INVALID_ARGUMENT | needs people    |
      | record_create | {"entity": "chores", "fields": {"name": "A", "product_id": "Coffee beans", "product_amount": 7}} | INVALID_ARGUMENT | tare            |
      | mark_done     | {"kind": "chore", "name": "Clean the oven", "skip": true}                                       | INVALID_ARGUMENT | no schedule     |
      | mark_done     | {"kind": "chore", "name": "Mop the floor", "when": "tomorrow"}                                  | INVALID_ARGUMENT | future          |

  Scenario: A chore that uses stock says so, and its undo says what became of it
    When the agent calls mark_done with {"kind": "chore", "name": "Run the dishwasher", "by": "Ben"}
    Then it is done
    And the answer has {"stock_used": [{"name": "Dishwasher tabs", "amount": 1, "in_stock": 9}]}
    And Grocy has 9 Dishwasher tabs
    And Grocy has one chores_log row with {"done_by_user_id": 2, "undone": 0}
    When I undo that
    Then it is done
    And its items include {"undone": "chore", "stock": "…put back"}
    And Grocy has 10 Dishwasher tabs
    And Grocy has one chores_log row with {"undone": 1}

  Scenario: Undoing such a chore from the history names the stock that stays used
    Given the agent has called mark_done with {"kind": "chore", "name": "Run the dishwasher"}
    When the agent calls history with {"kind": "chore", "from": "today"}
    Then the answer has {"items": [{"name": "Run the dishwasher", "by": "Alex", "undo": "chore:1"}]}
    When the agent calls undo with {"handle": "chore:1"}
    Then its items include {"stock": "…stays booked"}
    And Grocy has 9 Dishwasher tabs

  Scenario: A chore is not logged when its stock has run out
    Given I have used 10 Dishwasher tabs
    When the agent calls mark_done with {"kind": "chore", "name": "Run the dishwasher"}
    Then it is refused with INSUFFICIENT_STOCK
    And Grocy has no chores_log rows with {}

  Scenario: Skipping moves past the next date, and uses the stock as Grocy does
    When the agent calls mark_done with {"kind": "chore", "name": "Run the dishwasher", "skip": true}
    Then the answer has {"skipped": true, "next": "{today+2} 20:00", "stock_used": [{"amount": 1}]}
    And Grocy has one chores_log row with {"skipped": 1}

  Scenario: A chore is put off and handed over, and an undo keeps both
    When I change the chores record "Mop the floor" to {"rescheduled_date": "+2d", "rescheduled_next_execution_assigned_to_user_id": "Ben"}
    Then it is done
    And Grocy's /chores/1 has {"next_estimated_execution_time": "{today+2} 00:00:00", "next_execution_assigned_user": {"id": 2}}
    When the agent calls mark_done with {"kind": "chore", "name": "Mop the floor"}
    And I undo that
    Then it is done
    And Grocy's /chores/1 has {"next_estimated_execution_time": "{today+2} 00:00:00", "next_execution_assigned_user": {"id": 2}}

  Scenario: A weekly chore does not count on from a day that was undone
    Given a chores record {"name": "Bins", "period_config": "thursday", "start_date": "2026-01-08"}
    And the agent has called mark_done with {"kind": "chore", "name": "Bins", "when": "2026-01-08 12:00"}
    And I remember /undo as the first
    And the agent has called mark_done with {"kind": "chore", "name": "Bins", "when": "2026-01-22 12:00"}
    When I undo that
    And the agent calls mark_done with {"kind": "chore", "name": "Bins", "when": "2026-01-15 12:00"}
    Then it is done
    And Grocy's /chores/4 has {"next_estimated_execution_time": "2026-01-22 12:00:00"}
    When I undo that
    Then Grocy's /chores/4 has {"next_estimated_execution_time": "2026-01-15 12:00:00"}
    When I undo the first
    Then Grocy's /chores/4 has {"next_estimated_execution_time": "2026-01-08 00:00:00"}

  Scenario: A task is completed once, and reopened by its undo
    When the agent calls mark_done with {"kind": "task", "name": "call the plumber", "when": "yesterday 16:30"}
    Then it is done
    And Grocy has one tasks row with {"done": 1, "done_timestamp": "{today-1} 16:30:00"}
    When the agent calls mark_done with {"kind": "task", "name": "Call the plumber"}
    Then it is refused with CONFLICT, saying "done already"
    When I undo that
    Then it is done
    And Grocy has no tasks rows with {"done": 1}

  Scenario: An open task is meant before a finished one of the same name
    Given the agent has called mark_done with {"kind": "task", "name": "Call the plumber"}
    And a tasks record {"name": "Call the plumber", "due_date": "friday"}
    When the agent calls mark_done with {"kind": "task", "name": "Call the plumber"}
    Then the answer has {"id": 3}
    And Grocy has 2 tasks rows with {"done": 1}

  Scenario: A battery is charged, and that is undone
    When the agent calls mark_done with {"kind": "battery", "name": "Smoke alarm", "when": "yesterday"}
    Then it is done
    And the answer has {"next": "…{today+179}"}
    And Grocy has one battery_charge_cycles row with {"tracked_time": "…{today-1}", "undone": 0}
    When I undo that
    Then it is done
    And Grocy has one battery_charge_cycles row with {"undone": 1}
    When the agent calls history with {"kind": "battery"}
    Then the answer has {"items": [{"name": "Smoke alarm", "date": "{today-182} 10:00"}]}

  Scenario: Merging two chores keeps the history
    Given the agent has called mark_done with {"kind": "chore", "name": "Clean the oven"}
    When the agent calls record_merge with {"entity": "chores", "keep": "Mop the floor", "remove": "Clean the oven"}
    Then it is done
    And Grocy has one chores_log row with {"chore_id": 1}
    And Grocy has no chores rows with {"name": "Clean the oven"}

  Scenario: A chore is not done if Grocy would take a wrong amount of a child product
    Given someone sends Grocy PUT /objects/products/5 {"parent_product_id": 29}
    When the agent calls mark_done with {"kind": "chore", "name": "Run the dishwasher"}
    Then it is refused with CONFLICT, saying "child Pasta"

  Scenario: An undo keeps a date that was chosen after the chore was done
    Given the agent has called mark_done with {"kind": "chore", "name": "Mop the floor"}
    When I change the chores record "Mop the floor" to {"rescheduled_date": "+10d"}
    And I undo that
    Then it is done
    And Grocy's /chores/1 has {"next_estimated_execution_time": "{today+10} 00:00:00"}

  Scenario Outline: A next date that would surprise is pointed out
    Given a chores record {"name": "Boiler", "period_type": "yearly", "start_date": "2025-12-28"}
    When the agent calls mark_done with {"kind": "chore", "name": "Boiler", "when": "<when>"}
    Then it warns "<warning>"

    Examples:
      | when       | warning      |
      | 2026-01-02 | skips a year |
      | 2024-12-20 | has not moved |

  Scenario: Undoing a backdated chore brings back the date and the person that it cleared
    Given the agent has called mark_done with {"kind": "chore", "name": "Mop the floor"}
    When I change the chores record "Mop the floor" to {"rescheduled_date": "+2d", "rescheduled_next_execution_assigned_to_user_id": "Alex"}
    And the agent calls mark_done with {"kind": "chore", "name": "Mop the floor", "when": "-9d"}
    And I undo that
    Then it is done
    And Grocy's /chores/1 has {"next_estimated_execution_time": "{today+2} 00:00:00", "next_execution_assigned_user": {"id": 1}}

  Scenario Outline: Chores undone out of order count on from the one that stands
    Given a chores record {"name": "Bins", "start_date": "2026-01-08", <schedule>}
    And the agent has called mark_done with {"kind": "chore", "name": "Bins", "when": "2026-01-08 12:00"}
    And the agent has called mark_done with {"kind": "chore", "name": "Bins", "when": "2026-01-15 12:00"}
    And I remember /undo as the second
    And the agent has called mark_done with {"kind": "chore", "name": "Bins", "when": "2026-01-22 12:00"}
    And I remember /undo as the third
    When I undo the second
    And I undo the third
    Then it is done
    And Grocy's /chores/4 has {"next_estimated_execution_time": "…2026-01-15"}

    Examples:
      | schedule                                     |
      | "period_config": "thursday"                  |
      | "period_type": "daily", "period_interval": 7 |

  Scenario: A new schedule says that a chosen date still comes first
    When I change the chores record "Mop the floor" to {"rescheduled_date": "+2d"}
    And I change the chores record "Mop the floor" to {"period_interval": 3}
    Then it warns "rescheduled_date"

  Scenario: A chore undone from the history names the date that it had been put off to
    When I change the chores record "Mop the floor" to {"rescheduled_date": "+2d"}
    And the agent calls mark_done with {"kind": "chore", "name": "Mop the floor"}
    And the agent calls undo with {"handle": "chore:1"}
    Then it is done
    And it warns "had been due on {today+2}"
