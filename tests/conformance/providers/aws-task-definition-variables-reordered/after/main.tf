resource "aws_ecs_task_definition" "main" {
  family                = "task-definition-variables-reordered"
  container_definitions = jsonencode([{ name = "app", image = "app:1", memory = 256, environment = [{ name = "B", value = "2" }, { name = "A", value = "1" }] }])
}
