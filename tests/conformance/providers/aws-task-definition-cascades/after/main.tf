resource "aws_ecs_cluster" "main" {
  name = "task-definition-cascades"
}

resource "aws_ecs_task_definition" "main" {
  family                = "task-definition-cascades"
  container_definitions = jsonencode([{ name = "app", image = "app:1", memory = 512, portMappings = [{ containerPort = 80 }] }])
}

resource "aws_ssm_parameter" "main" {
  name  = "/task-definition-cascades"
  type  = "String"
  value = aws_ecs_task_definition.main.arn
}
