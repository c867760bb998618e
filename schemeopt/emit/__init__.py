"""From closed CPS to C."""
